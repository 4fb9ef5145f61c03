// The review view: one pair at a time.

import { $, act, call, count, element, keyOf, press } from "./common.js";

export const QUEUES = { priority: "Priority", sample: "Random sample", rejected: "Rescue", translate: "Translate" };
const KEYS = { e: "edit", x: "reject", s: "skip", u: "undo", enter: "save" };

let session, pair, score, boxes, lastBox;
let queue = sessionStorage.queue ?? "priority";

export async function show(given) {
  session = given;
  showGuide();
  let next = await call("next", { queue });
  if (!next.pair && !sessionStorage.queue && next.sizes.translate) {
    queue = "translate";
    next = await call("next", { queue });
  }
  const isInHand = pair && next.pair?.key === pair.key;
  if (!isInHand) present(next);
}

export function onKey(event) {
  const key = keyOf(event);
  const isWriting = event.target.matches("textarea");
  if (event.altKey) {
    if (/^[1-9]$/.test(key)) press({ [key]: `${event.shiftKey ? "capital" : "letter"}-${key}` }, event);
  } else if (isWriting) {
    if (key === "escape") event.target.blur();
    if (key === "enter") press(KEYS, event);
  } else if (key === "d" && pair) {
    event.preventDefault();
    $("dialect").selectedIndex = ($("dialect").selectedIndex + 1) % $("dialect").length;
  } else {
    press(/^\d$/.test(key) ? { [key]: `score-${Number(key) || 10}` } : KEYS, event);
  }
}

function showGuide() {
  const lines = session.guide.split(/\r?\n/).filter((line) => line.trim());
  $("guide").replaceChildren(
    ...lines.map((line) => {
      const [, band, text] = line.match(/^(\d+(?:[–-]\d+)?)\s+(.*)/) ?? [];
      if (!band) return element("p", { dir: "auto" }, line);
      return element("p", { className: "band" }, element("b", {}, band), element("span", { dir: "auto" }, text));
    }),
  );
}

function present(next) {
  pair = next.pair;
  score = null;
  $("queues").replaceChildren(...Object.keys(QUEUES).map((name) => queueButton(name, next.sizes[name])));
  $("done").textContent = `${count(next.done)} done by you`;
  $("pair").hidden = !pair;
  $("finished").hidden = Boolean(pair);
  if (!pair) return;
  document.activeElement.blur();
  showAbout();
  showSides();
  showDialects();
  $("scores").replaceChildren(...Array.from({ length: 10 }, (_, index) => scoreButton(index + 1)));
  refresh();
  scrollTo(0, 0);
  if (isUntranslated()) lastBox.focus();
}

function queueButton(name, size) {
  const onclick = () =>
    act(async () => {
      const next = await call("next", { queue: name });
      queue = sessionStorage.queue = name;
      present(next);
    });
  const properties = { id: `queue-${name}`, ariaPressed: name === queue, onclick };
  return element("button", properties, QUEUES[name], " ", element("small", {}, count(size)));
}

function showAbout() {
  // A random pair comes with no hint, which would sway its score.
  const grounds = queue === "sample" ? [] : pair.why;
  $("about").replaceChildren(
    ...(pair.second_look ? [element("span", { className: "chip second" }, "second opinion")] : []),
    ...grounds.map((ground) => element("span", { className: "chip" }, ground)),
    element("span", { className: "place soft" }, `${pair.origin}, line ${count(pair.line)}`),
  );
  $("explanation").hidden = !pair.reason || isUntranslated();
  $("explanation").textContent = `Left out for now. ${pair.explanation ?? pair.reason} A good score or a correction brings it back.`;
}

function showSides() {
  boxes = {};
  $("sides").replaceChildren();
  for (const [side, language] of Object.entries(session.sides)) {
    const box = element("textarea", { id: side, lang: language.tag, dir: "auto", rows: 1, spellcheck: false });
    box.setAttribute("autocorrect", "off");
    box.value = pair.undone?.[side] ?? pair[side];
    box.oninput = box.onblur = refresh;
    box.onfocus = () => {
      lastBox = box;
      showLetters(language.letters);
      refresh();
    };
    $("sides").append(element("label", { htmlFor: side }, language.name), box, unmatchedWords(side));
    boxes[side] = lastBox = box;
  }
  showLetters(Object.values(session.sides).at(-1).letters);
}

// A text box cannot hold marks, so the words stand under it. A random pair comes with no hint.
function unmatchedWords(side) {
  const phrases = (queue !== "sample" && pair[`${side}_unmatched`]) || [];
  const marks = phrases.flatMap((phrase) => [" ", element("mark", { dir: "auto" }, phrase)]);
  const properties = { id: `${side}-unmatched`, className: "unmatched soft", hidden: !phrases.length };
  return element("p", properties, "No counterpart found for", ...marks);
}

function showLetters(letters) {
  const button = (letter, id, hint) => {
    const onclick = () => {
      lastBox.focus();
      lastBox.setRangeText(letter, lastBox.selectionStart, lastBox.selectionEnd, "end");
      refresh();
    };
    // The text keeps the focus, or a phone would put its keyboard away.
    const onmousedown = (event) => event.preventDefault();
    return element("button", { id, title: hint, onclick, onmousedown }, letter);
  };
  const buttons = letters.flatMap((letter, index) => {
    const capital = letter.toUpperCase();
    const small = button(letter, `letter-${index + 1}`, `Alt+${index + 1}`);
    return capital === letter ? [small] : [small, button(capital, `capital-${index + 1}`, `Alt+Shift+${index + 1}`)];
  });
  $("letters").replaceChildren(...buttons);
}

function showDialects() {
  const found = session.dialects[pair.dialect];
  const options = Object.entries(session.dialects).map(([value, name]) => element("option", { value }, name));
  $("dialect").replaceChildren(element("option", { value: "" }, found ? `${found}?` : "Set dialect"), ...options);
  $("dialect").value = pair.undone?.dialect ?? "";
  $("dialect-row").hidden = !options.length;
}

function scoreButton(value) {
  const onclick = () => {
    score = value;
    if (value >= session.pass_mark || isChanged()) return send();
    lastBox.focus();
    refresh();
  };
  const className = ["low", "unsure", "good"][Math.sign(value - session.pass_mark) + 1];
  return element("button", { id: `score-${value}`, value, className, onclick }, value);
}

const isUntranslated = () => "target" in session.sides && !pair.target;
const changes = () => Object.entries(boxes).filter(([side, box]) => box.value !== pair[side]);
const isChanged = () => changes().length > 0;

function refresh() {
  if (!pair) return;
  for (const box of Object.values(boxes)) {
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight + 2}px`;
  }
  for (const button of $("scores").children) button.ariaPressed = Number(button.value) === score;
  const mustWrite = isUntranslated() || score !== null;
  $("scores").hidden = isUntranslated();
  $("save").hidden = !mustWrite && !isChanged();
  $("save").disabled = !isChanged();
  $("edit").hidden = !$("save").hidden;
  $("prompt").textContent = prompt();
}

function prompt() {
  if (isUntranslated()) return `Write it in ${session.sides.target.name}.`;
  if (score !== null && score < session.pass_mark) return `You gave it ${score}. Correct the text and save, or reject it.`;
  if (isChanged()) return "Score the text as it was before your change, or just save.";
  return "target" in session.sides ? "How good is the translation?" : "How good is the sentence?";
}

function send(more = {}) {
  const text = Object.fromEntries(changes().map(([side, box]) => [side, box.value]));
  const answer = { key: pair.key, score, dialect: $("dialect").value || null, ...text, ...more };
  act(async () => {
    const saved = await call("answer", answer);
    const awaitsLook = saved.action === "accepted" && answer.score === session.pass_mark && !pair.second_look;
    $("last").replaceChildren(
      awaitsLook ? "Sent for a second look" : `Last pair ${saved.action}`,
      ...(saved.text ? [": ", element("bdi", {}, saved.text)] : []),
    );
    present(await call("next", { queue }));
  });
}

$("save").onclick = () => send();
$("edit").onclick = () => lastBox.focus();
$("reject").onclick = () => send({ reject: true });
$("skip").onclick = () => send({ skip: true });
$("dialect").onchange = () => $("dialect").blur();
$("undo").onclick = () =>
  act(async () => {
    present(await call("undo", { queue }));
    $("last").textContent = "Your last verdict was taken back";
  });
addEventListener("resize", refresh);
addEventListener("beforeunload", (event) => pair && isChanged() && event.preventDefault());
