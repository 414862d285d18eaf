// Queues mail: node foreground.mjs FILE COUNT
import { open } from "./foldlog.mjs";

const [file, count] = process.argv.slice(2);
const queue = open(file, "items");
for (let n = 1; n <= Number(count); n++) {
  await queue.request({ op: "put", key: `m${n}`, value: { to: `user${n}@example.org`, status: "new" }, actor: "foreground" });
}
await queue.close();
