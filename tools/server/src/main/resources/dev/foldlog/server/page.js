// Whatever comes from the store reaches the page as a text node, never as markup. Values arrive as JSON text, so that no
// number passes through a double.
const PAGE_SIZE = 50;
const token = new URLSearchParams(location.search).get("token");
const byId = (id) => document.getElementById(id);
const when = (time) => new Date(time).toLocaleString("sv");
const count = (number) => number.toLocaleString("en");
const named = (collection) => collection || "(top level)";

/** The seq that the slider was moved to, or null to follow the head. */
let point = null;
let offset = 0;

/** It stays chosen while the slider passes points where it does not exist. */
let chosenCollection = null;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const row = (...cells) => element("tr", ...cells.map((cell) => element("td", cell)));
const link = (text, onclick) => Object.assign(element("button", text), { type: "button", onclick });
const note = (text) => Object.assign(element("p", text), { className: "quiet" });

async function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== null);
  const response = await fetch(`v1/${path}?${new URLSearchParams(given)}`, { headers: { Authorization: `Bearer ${token}` } });
  const body = await response.json();
  if (!response.ok) throw new Error(body.message);
  return body;
}

/** Runs one load at a time, and once more at its end if it was asked for meanwhile, so that dragging piles nothing up. */
function coalesced(load) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    for (running = true; again; ) {
      again = false;
      await load().catch(report);
    }
    running = false;
  };
}

function report(error) {
  Object.assign(byId("problem"), { textContent: error.message, hidden: false });
}

/** Replaces an element's children. The focus stays on the control in the same place. */
function fill(id, children) {
  const controls = () => [...byId(id).querySelectorAll("button")];
  const focused = controls().indexOf(document.activeElement);
  byId(id).replaceChildren(...children);
  controls()[focused]?.focus();
}

function marked(steps) {
  return steps.flatMap(({ place, before, after }) => [
    ...(before === undefined ? [] : [element("del", `- ${place && place + ": "}${before}`)]),
    ...(after === undefined ? [] : [element("ins", `+ ${place && place + ": "}${after}`)]),
  ]);
}

const showState = coalesced(async () => {
  const select = byId("collection");
  const state = await get("page/state", { at: point, collection: chosenCollection, prefix: byId("prefix").value, offset });
  if (JSON.stringify([...select.options].map((option) => option.value)) !== JSON.stringify(state.collections)) {
    select.replaceChildren(...state.collections.map((name) => new Option(named(name), name)));
  }
  select.value = state.collection;
  byId("point").value = `seq ${count(state.seq)}, ${when(state.time)}`;
  fill("state", state.items.map(({ key, version, text }) => row(link(key, () => showRecord(state.collection, key)), version, text)));
  byId("previous").disabled = offset === 0;
  byId("next").disabled = !state.more;
});

const showChanges = coalesced(async () => {
  const changes = await get("page/changes", { to: point, prefix: byId("search-key").value, actor: byId("search-actor").value || null });
  const rows = changes.map(({ seq, time, actor, op, collection, key }) =>
    row(link(seq, () => moveTo(seq)), when(time), actor, op, link(key, () => showRecord(collection, key))));
  fill("changes", rows.length ? rows : [row("", "No change matches.")]);
});

async function showRecord(collection, key) {
  const changes = await get("page/changes", { collection, key }).catch(report);
  byId("record-title").textContent = `Record ${key} in ${named(collection)}`;
  fill("record", (changes ?? []).flatMap(({ seq, time, actor, op, note: remark, steps }) => [
    element("h3", `seq ${seq}, ${when(time)}: ${op} by ${actor}${remark && ` (${remark})`}`),
    ...(steps.length ? marked(steps) : [note("No field changed.")]),
  ]));
  byId("record-title").focus();
}

function drawChart({ buckets, start, end }) {
  const peak = Math.max(1, ...buckets.map((bucket) => bucket.count));
  const bars = buckets.map(({ count: transactions, seq, time }, index) => {
    const bar = document.createElementNS(byId("chart").namespaceURI, "rect");
    const height = transactions && Math.max(2, (100 * transactions) / peak);
    Object.entries({ x: index, y: 100 - height, width: 0.85, height }).forEach(([name, value]) => bar.setAttribute(name, value));
    bar.appendChild(document.createElementNS(bar.namespaceURI, "title")).textContent = `${count(transactions)} at ${when(time)}`;
    bar.dataset.first = seq - transactions + 1;
    bar.onclick = () => moveTo(seq);
    return bar;
  });
  byId("chart").replaceChildren(...bars);
  byId("chart-start").textContent = when(start);
  byId("chart-peak").textContent = `up to ${count(peak)} transactions a bar; times in ${Intl.DateTimeFormat().resolvedOptions().timeZone}`;
  byId("chart-end").textContent = when(end);
  dimTheFuture();
}

function dimTheFuture() {
  for (const bar of byId("chart").children) bar.classList.toggle("later", point !== null && bar.dataset.first > point);
}

function describeTopic({ bootstrap, lag, lastContact, problem }) {
  return `at ${bootstrap}, messages behind: ${count(lag)}, last contact ${lastContact ?? "unknown"}${problem ? `; ${problem}` : ""}`;
}

function showOperations(status, conflicts) {
  const facts = [
    ...status.queues.map((queue) => [`Queue ${named(queue.collection)}`, ["ready", "leased", "delayed", "dead"].map((state) => `${count(queue[state])} ${state}`).join(", ")]),
    ...(status.topic ? [[`Topic ${status.topic.name}`, describeTopic(status.topic)]] : []),
    ["Job lock", status.jobLock ?? "free"],
    ["Append lock", status.appendLock ?? "free"],
    ["Conflicts", count(status.conflicts)],
    ...conflicts.map(({ collection, key, reason }) => ["Conflict", `${key} in ${named(collection)}: ${reason}`]),
  ];
  fill("operations", facts.flatMap(([term, text]) => [element("dt", term), element("dd", text)]));
}

const refresh = coalesced(async () => {
  // Only the status answers while a store's topic is away, so it is shown without waiting for the rest.
  const status = await get("status");
  if (status.topic?.problem) showOperations(status, []);
  const [activity, conflicts] = await Promise.all([get("page/activity"), get("conflicts")]);
  document.title = byId("file").textContent = status.file.split(/[\\/]/).pop();
  byId("summary").textContent = `${count(status.head)} transactions; ${status.backup ? "a backup" : `the file is ${status.fileState}`}`;
  byId("head-anchor").textContent = activity.anchor;
  Object.assign(byId("slider"), { min: Math.max(1, status.prunedSeq), max: status.head, value: point ?? status.head });
  drawChart(activity);
  showOperations(status, conflicts);
  if (point === null) await Promise.all([showState(), showChanges()]);
});

function moveTo(seq) {
  point = seq;
  offset = 0;
  byId("slider").value = seq ?? byId("slider").max;
  dimTheFuture();
  showState();
  showChanges();
}

function onSubmit(id, action) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    byId("problem").hidden = true;
    action();
  };
}

function turnPage(newOffset) {
  offset = newOffset;
  showState();
}

byId("slider").oninput = ({ target }) => moveTo(target.value === target.max ? null : Number(target.value));
byId("now").onclick = () => moveTo(null);
byId("previous").onclick = () => turnPage(offset - PAGE_SIZE);
byId("next").onclick = () => turnPage(offset + PAGE_SIZE);
byId("collection").oninput = ({ target }) => (chosenCollection = target.value);
byId("state-form").oninput = () => turnPage(0);
onSubmit("state-form", () => turnPage(0));
onSubmit("search", showChanges);
onSubmit("diff-form", async () => {
  const diff = await get("page/diff", { from: byId("diff-from").value, to: byId("diff-to").value || null }).catch(report);
  if (diff) fill("diff", [note(`${count(diff.count)} differences${diff.count > diff.steps.length ? `, of which the first ${diff.steps.length}` : ""}`), ...marked(diff.steps)]);
});
onSubmit("verify-form", async () => {
  const say = (className, textContent) => Object.assign(byId("verdict"), { className, textContent });
  const anchor = byId("anchor").value.trim() || null;
  say("quiet", "Verifying…");
  await get("verify", { anchor }).then(
    ({ head, notices }) => say("good", [`The chain holds up to seq ${count(head)}${anchor ? ", and so does the anchor" : ""}`, ...notices].join("; ") + "."),
    (error) => say("bad", error.message));
});

const ticks = new EventSource(`v1/page/ticks?token=${encodeURIComponent(token)}`);
ticks.onopen = () => (byId("live").textContent = "live");
ticks.onerror = () => (byId("live").textContent = "reconnecting…");
ticks.onmessage = refresh;
refresh();
