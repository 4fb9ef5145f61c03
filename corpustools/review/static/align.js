// The alignment view: two documents side by side, in beads of sentences that translate each other.

import { $, act, call, count, element, keyOf, press } from "./common.js";

const SIDES = ["source", "target"];
const KEYS = { a: "accept", b: "merge-up", m: "merge", p: "split", s: "skip-bead", u: "undo-edit" };
const CUTTING_KEYS = { enter: "cut", escape: "cancel-cut" };

let session, beads, chosen, isCutting;

const path = (verb) => `documents/${$("document").value}/${verb}`;

export async function show(given) {
  session = given;
  const { documents } = await call("documents");
  $("no-documents").hidden = documents.length > 0;
  $("aligner").hidden = !documents.length;
  if (!documents.length) return;
  const wanted = documents.find(({ id }) => id === Number($("document").value)) ?? documents.find(({ open }) => open);
  const option = ({ id, name }) => element("option", { value: id, selected: id === wanted?.id }, name);
  $("document").replaceChildren(...documents.map(option));
  $("languages").replaceChildren(...SIDES.map((side) => element("div", {}, session.sides[side].name)));
  await look(null);
}

export function onKey(event) {
  if (event.altKey || event.target.matches("select") || !beads) return;
  const step = { arrowup: -1, arrowdown: 1 }[keyOf(event)];
  if (!step || isCutting) return press(isCutting ? CUTTING_KEYS : KEYS, event);
  event.preventDefault();
  if (beads[chosen + step]) act(() => look(beads[chosen + step].position));
}

// Without a position, the server chooses the most doubtful bead.
async function look(position) {
  const view = await call(path("view"), { position });
  ({ beads, chosen } = view);
  const { open, doubtful } = view.documents.find(({ id }) => id === Number($("document").value));
  $("left").textContent = open ? `${count(doubtful)} doubtful, ${count(open)} not yet checked` : "All checked";
  draw(false);
}

function draw(cutting) {
  isCutting = cutting;
  const { source, target } = beads[chosen];
  $("tools").hidden = cutting;
  $("cutting").hidden = !cutting;
  $("merge-up").disabled = !beads[chosen - 1];
  $("merge").disabled = !beads[chosen + 1];
  $("split").disabled = source.length + target.length < 2;
  $("beads").replaceChildren(...beads.map(row));
  $("beads").children[chosen].scrollIntoView({ block: "center" });
  document.activeElement.blur();
  document.querySelector(".cut :checked")?.focus();
}

function row(bead, index) {
  const isChosen = index === chosen;
  const state = bead.state === "open" && bead.doubtful ? "doubtful" : bead.state;
  const proposal = bead.score === null ? "changed: accept it if it is right" : `${Math.floor(100 * bead.score)}% sure`;
  const notes = [bead.state === "open" ? proposal : bead.state, ...bead.others.map((name) => `${name} is here`)];
  const onclick = () => isChosen || act(() => look(bead.position));
  return element(
    "div",
    { className: `bead ${state}`, ariaCurrent: isChosen, onclick },
    ...SIDES.map((side) => column(bead, side, isChosen && isCutting)),
    element("small", {}, notes.join(" · ")),
  );
}

function column(bead, side, withCuts) {
  const parts = bead[side].map((sentence) => element("p", { dir: "auto", lang: session.sides[side].tag }, sentence));
  if (!parts.length) return element("div", {}, element("p", { className: "soft" }, element("i", {}, "no partner")));
  if (!withCuts) return element("div", {}, ...parts);
  const isOneToOne = bead.source.length === 1 && bead.target.length === 1;
  const suggested = isOneToOne && side === "target" ? 0 : 1;
  const cut = (value) => {
    const input = element("input", { type: "radio", name: side, value, checked: value === suggested });
    input.ariaLabel = `Cut the ${side} after ${value} of its sentences`;
    return element("label", { className: "cut" }, input);
  };
  return element("div", {}, cut(0), ...parts.flatMap((part, index) => [part, cut(index + 1)]));
}

function edit(action, offsets, more = {}) {
  const ids = offsets.map((offset) => beads[chosen + offset].id);
  act(async () => {
    let position = beads[chosen].position;
    try {
      ({ position } = await call(path("edit"), { action, beads: ids, ...more }));
      if (action === "accept" || action === "skip") position = null;
    } finally {
      await look(position); // also after a refusal, to show what someone else did
    }
  });
}

const cutOf = (side) => Number(document.querySelector(`[name=${side}]:checked`)?.value ?? 0);

$("accept").onclick = () => edit("accept", [0]);
$("skip-bead").onclick = () => edit("skip", [0]);
$("merge-up").onclick = () => edit("merge", [-1, 0]);
$("merge").onclick = () => edit("merge", [0, 1]);
$("split").onclick = () => draw(true);
$("cancel-cut").onclick = () => draw(false);
$("cut").onclick = () => edit("split", [0], { cut: SIDES.map(cutOf) });
$("undo-edit").onclick = () => act(async () => look((await call(path("undo"), {})).position));
$("document").onchange = () => act(() => look(null));
