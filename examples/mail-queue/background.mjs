// Marks new mail as sent, until it has done so COUNT times: node background.mjs FILE COUNT
import { setTimeout } from "node:timers/promises";
import { open } from "./foldlog.mjs";

const [file, count] = process.argv.slice(2);
const queue = open(file, "items");
for (let sent = 0; sent < Number(count); await setTimeout(20)) {
  const { items } = await queue.request({ op: "list", where: { status: "new" } });
  for (const { key, version } of items) {
    // The version makes this lose, rather than overwrite, if someone changed the mail meanwhile.
    const reply = await queue.request({ op: "merge", key, value: { status: "sent" }, ifVersion: version, actor: "background" });
    if (reply.ok) sent++;
  }
}
await queue.close();
