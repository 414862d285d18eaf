package dev.foldlog;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.api.settings.TopicAddress;
import dev.foldlog.internal.api.typed.CheckedCodec;
import dev.foldlog.internal.api.typed.JacksonCodec;
import dev.foldlog.internal.api.typed.JacksonVersions;
import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.compactor.merge.Sharing;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.ObjectMapper;

/** How a {@link Store} is opened. It is immutable: each method returns a changed copy. The defaults are safe. */
public final class StoreOptions {
    private boolean sync = true;
    private boolean publishes = true;
    private Duration timeout = LogOptions.TIMEOUT;
    private Origin origin = Origin.here();
    private AdoptOptions adopt = AdoptOptions.DEFAULT;
    private Clock clock = Clock.systemUTC();
    private Consumer<String> warnings =
            message -> System.getLogger("dev.foldlog").log(System.Logger.Level.WARNING, message);
    private @Nullable ObjectMapper mapper;
    private Map<Sharing, Boolean> declarations = Map.of();
    private @Nullable TopicAddress kafka;
    private boolean localReads;
    private boolean creates = true;
    private boolean creditsAdoption;
    private LogOptions.Progress progress = LogOptions.Progress.NONE;
    private Disk disk = new Disk();
    private long segmentBytes = LogOptions.SEGMENT_BYTES;

    private StoreOptions() {}

    /** Returns the defaults: sync every write, keep the file current, and wait 30 seconds for a lock. */
    public static StoreOptions defaults() {
        return new StoreOptions();
    }

    /**
     * Acknowledges writes without an fsync. They still survive {@code kill -9}, but the latest writes may not survive
     * power loss.
     */
    public StoreOptions noSync() {
        return with(copy -> copy.sync = false);
    }

    /**
     * Stops this handle from keeping the file up to date. Its writes reach the file when another writer publishes, or
     * when {@link Store#publish} is called.
     */
    public StoreOptions noPublish() {
        return with(copy -> copy.publishes = false);
    }

    /** Sets how long to wait for a lock, and how long a transaction may keep trying. */
    public StoreOptions timeout(Duration timeout) {
        if (timeout.isNegative()) {
            throw new InvalidInputException("the timeout must not be negative");
        }
        return with(copy -> copy.timeout = timeout);
    }

    /** Sets who the history says made this handle's writes. The default is the OS user. */
    public StoreOptions actor(String actor) {
        return with(copy -> copy.origin = origin.with(actor, null));
    }

    /** Sets the remark that the history gives this handle's writes, unless a write has its own. */
    public StoreOptions note(String note) {
        return with(copy -> copy.origin = origin.with(null, note));
    }

    /**
     * Records this handle's actor and note on the transaction that adopts the file, too. Otherwise the history names
     * the OS user for that transaction.
     */
    public StoreOptions creditAdoption() {
        return with(copy -> copy.creditsAdoption = true);
    }

    /** Refuses to create a store: if there is neither a file nor a log, opening throws {@link NotFoundException}. */
    public StoreOptions mustExist() {
        return with(copy -> copy.creates = false);
    }

    /** Keys an array by a field other than {@code id}. A missing collection is then created as an array. */
    public StoreOptions key(String collection, String field) {
        Map<String, String> keyFields = new LinkedHashMap<>(adopt.keyFields());
        keyFields.put(Pointer.ofCollection(collection).text(), Limits.checkText("the key field", field));
        return with(copy -> copy.adopt = adopt.withKeyFields(keyFields));
    }

    /**
     * Adopts or creates the file as TDL, whatever its name. Without this, a file is TDL only if its name ends in
     * {@code .tdl} or {@code .punkcheck}.
     */
    public StoreOptions tdl() {
        return format(FileFormat.TDL);
    }

    /**
     * Adopts or creates the file in this format, whatever its name. Writing to a store in the other format is refused.
     */
    public StoreOptions format(FileFormat format) {
        return with(copy -> copy.adopt = adopt.withFormat(format.internal()));
    }

    /**
     * Adopts a file in spite of its comments and trailing commas, which are dropped. A copy of the original file is
     * kept.
     */
    public StoreOptions dropComments() {
        return with(copy -> copy.adopt = new AdoptOptions(adopt.keyFields(), adopt.duplicates(), adopt.format(), true));
    }

    /**
     * Adopts a file even if two of its records have the same key. The first of them stays if {@code keepFirst} is true,
     * and otherwise the last. A copy of the original file is kept.
     */
    public StoreOptions duplicates(boolean keepFirst) {
        return with(copy -> copy.adopt = new AdoptOptions(
                adopt.keyFields(),
                keepFirst ? AdoptOptions.Duplicates.FIRST : AdoptOptions.Duplicates.LAST,
                adopt.format(),
                adopt.dropComments()));
    }

    /**
     * Declares that every other program that writes the file takes {@code FILE.lock}. The store remembers this for all
     * later handles. All of those programs' edits are then applied, and none is held back. Each foldlog write takes
     * that lock too, and is in the file before it returns.
     */
    public StoreOptions othersLock() {
        return othersLock(true);
    }

    /** Makes the declaration of {@link #othersLock()}, or with false, withdraws it. */
    public StoreOptions othersLock(boolean declared) {
        return declaring(Sharing.OTHERS_LOCK, declared);
    }

    /**
     * Declares that no program rewrites the file from an old copy in its memory. The store remembers this for all later
     * handles. Each save then counts as an edit of the file as it was just before, so no part of the save is held back
     * on suspicion of being stale.
     */
    public StoreOptions handEdits() {
        return handEdits(true);
    }

    /** Makes the declaration of {@link #handEdits()}, or with false, withdraws it. */
    public StoreOptions handEdits(boolean declared) {
        return declaring(Sharing.HAND_EDITS, declared);
    }

    private StoreOptions declaring(Sharing sharing, boolean declared) {
        Map<Sharing, Boolean> more = new LinkedHashMap<>(declarations);
        more.put(sharing, declared);
        return with(copy -> copy.declarations = more);
    }

    /**
     * Moves the store onto a Kafka topic, or joins the store that the topic already holds. The store remembers this, so
     * later handles need not say it. It needs the module {@code foldlog-kafka}.
     *
     * @param config a properties file for Kafka's clients, with credentials, for example; only its path is stored
     */
    public StoreOptions kafka(String bootstrapServers, String topic, @Nullable Path config) {
        return with(copy -> copy.kafka = new TopicAddress(bootstrapServers, topic, config));
    }

    /**
     * Reads this host's copy of a store on Kafka without catching up first, and so works while the cluster cannot be
     * reached.
     */
    public StoreOptions localReads() {
        return with(copy -> copy.localReads = true);
    }

    /**
     * Sets the Jackson 3 mapper for typed records. Its own settings then decide how times and numbers are written. For
     * any other mapper, see {@link Codec}.
     */
    public StoreOptions mapper(ObjectMapper mapper) {
        return with(copy -> copy.mapper = JacksonCodec.adapt(mapper));
    }

    /** Sets the clock that dates transactions. */
    public StoreOptions clock(Clock clock) {
        return with(copy -> copy.clock = clock);
    }

    /**
     * Sets the listener for warnings, which report problems that foldlog has corrected and work that it has postponed.
     * The default is the system logger {@code dev.foldlog}.
     */
    public StoreOptions onWarning(Consumer<String> warnings) {
        return with(copy -> copy.warnings = warnings);
    }

    /**
     * Sets the listener for the progress of a long read of the log, from 0 to 1. It is called often, and on any thread.
     */
    public StoreOptions onProgress(DoubleConsumer listener) {
        return with(copy ->
                copy.progress = (done, total) -> listener.accept((double) Math.min(done, total) / Math.max(1, total)));
    }

    boolean creates() {
        return creates;
    }

    Origin adopter() {
        return creditsAdoption ? origin : Origin.here();
    }

    StoreOptions disk(Disk disk) {
        return with(copy -> copy.disk = disk);
    }

    StoreOptions segmentBytes(long segmentBytes) {
        return with(copy -> copy.segmentBytes = segmentBytes);
    }

    Settings settings() {
        LogOptions log = new LogOptions(sync, timeout, segmentBytes, disk, clock, warnings, progress);
        return new Settings(log, adopt, origin, publishes, declarations, kafka, localReads);
    }

    @SuppressWarnings("unchecked")
    <T> RecordCodec<T> codec(Class<T> type) {
        return type == byte[].class ? (RecordCodec<T>) RecordCodec.RAW : jackson(type);
    }

    <T> RecordCodec<T> codec(TypeReference<T> type) {
        return jackson(type.getType());
    }

    <T> RecordCodec<T> codec(Codec<T> codec) {
        return new CheckedCodec<>(
                codec::encode,
                codec::decode,
                "with the codec " + codec.getClass().getName());
    }

    /** Encodes a patch, which may be raw JSON or anything that Jackson maps. */
    byte[] encodeAny(Object value) {
        return value instanceof byte[] raw
                ? codec(byte[].class).encode(raw)
                : codec(Object.class).encode(value);
    }

    /**
     * Returns a Jackson codec. Jackson is first loaded here, so a program that uses only {@code byte[]} or its own
     * {@link Codec} runs without it.
     */
    private <T> RecordCodec<T> jackson(Type type) {
        try {
            return JacksonCodec.of(type, mapper);
        } catch (LinkageError e) {
            throw JacksonVersions.explainIfTheirs(e);
        }
    }

    private StoreOptions with(Consumer<StoreOptions> change) {
        StoreOptions copy = new StoreOptions();
        copy.sync = sync;
        copy.publishes = publishes;
        copy.timeout = timeout;
        copy.origin = origin;
        copy.adopt = adopt;
        copy.clock = clock;
        copy.warnings = warnings;
        copy.declarations = declarations;
        copy.kafka = kafka;
        copy.localReads = localReads;
        copy.creates = creates;
        copy.creditsAdoption = creditsAdoption;
        copy.progress = progress;
        copy.mapper = mapper;
        copy.disk = disk;
        copy.segmentBytes = segmentBytes;
        change.accept(copy);
        return copy;
    }
}
