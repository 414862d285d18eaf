package dev.foldlog.internal.api.typed;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.lang.reflect.InvocationTargetException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.deser.std.StdDeserializer;
import tools.jackson.databind.module.SimpleDeserializers;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.module.SimpleSerializers;

/**
 * Makes Jackson 3 treat a Jackson 2 {@code JsonNode} as the JSON that it holds. Otherwise Jackson 3 takes the node for
 * a bean, and writes {@code {"array":false,...}}. Jackson 2 is no dependency of ours, so its classes are known only by
 * name.
 */
final class Jackson2Nodes {
    private static final String DATABIND = "com.fasterxml.jackson.databind.";

    private Jackson2Nodes() {}

    static JacksonModule module() {
        return new SimpleModule(Jackson2Nodes.class.getName())
                .setSerializers(new SimpleSerializers() {
                    @Override
                    public @Nullable ValueSerializer<?> findSerializer(
                            SerializationConfig config,
                            JavaType type,
                            BeanDescription.Supplier bean,
                            JsonFormat.Value format) {
                        return isNode(type.getRawClass()) ? new NodeWriter() : null;
                    }
                })
                .setDeserializers(new SimpleDeserializers() {
                    @Override
                    public @Nullable ValueDeserializer<?> findBeanDeserializer(
                            JavaType type, DeserializationConfig config, BeanDescription.Supplier bean) {
                        return isNode(type.getRawClass()) ? new NodeReader(type.getRawClass()) : null;
                    }
                });
    }

    private static boolean isNode(@Nullable Class<?> type) {
        return type != null && (type.getName().equals(DATABIND + "JsonNode") || isNode(type.getSuperclass()));
    }

    private static final class NodeWriter extends ValueSerializer<Object> {
        @Override
        public void serialize(Object node, JsonGenerator out, SerializationContext context) {
            out.writeRawValue(node.toString());
        }
    }

    private static final class NodeReader extends StdDeserializer<Object> {
        private volatile @Nullable Object mapper;

        NodeReader(Class<?> type) {
            super(type);
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) {
            String json = context.readTree(in).toString();
            try {
                Object jackson2 = mapper();
                return jackson2.getClass()
                        .getMethod("readValue", String.class, Class.class)
                        .invoke(jackson2, json, handledType());
            } catch (ReflectiveOperationException e) {
                Throwable cause = e instanceof InvocationTargetException thrown ? thrown.getTargetException() : e;
                throw DatabindException.from(in, "Jackson 2 cannot read it: " + cause.getMessage(), cause);
            }
        }

        /** Returns a Jackson 2 mapper that rounds no number through a double. */
        private Object mapper() throws ReflectiveOperationException {
            Object known = mapper;
            if (known == null) {
                ClassLoader loader = handledType().getClassLoader();
                Class<?> feature = loader.loadClass(DATABIND + "DeserializationFeature");
                known = loader.loadClass(DATABIND + "ObjectMapper")
                        .getConstructor()
                        .newInstance();
                Object bigDecimals =
                        feature.getField("USE_BIG_DECIMAL_FOR_FLOATS").get(null);
                known.getClass().getMethod("enable", feature).invoke(known, bigDecimals);
                mapper = known;
            }
            return known;
        }
    }
}
