// The progress view.

import { $, call, count, element } from "./common.js";
import { QUEUES } from "./pairs.js";

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const note = (text) => element("p", { className: "soft" }, text);
const card = (title, ...parts) => element("div", { className: "card" }, element("h2", {}, title), ...parts);
const figure = (value, label, className = "") => element("div", { className }, element("b", {}, value), label);

function table(headings, rows) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return rows.length ? element("table", {}, line("th", headings), ...rows.map((cells) => line("td", cells))) : null;
}

export async function show(session) {
  const figures = await call("progress");
  const totals = Object.entries({ ...figures.verdicts, "awaiting a second opinion": figures.second_looks });
  const reviewers = Object.entries(figures.reviewers).map(([name, done]) => [
    name,
    count(done),
    figures.mean_scores[name]?.toFixed(1) ?? "–",
  ]);
  const queues = Object.entries(QUEUES).map(([name, label]) => [label, count(figures.sizes[name])]);
  const documents = figures.documents.map(({ name, open }) => [`Align ${name}`, count(open)]);
  $("progress").replaceChildren(
    element("div", { className: "card figures" }, ...totals.map(([name, n]) => figure(count(n), name, name.split(" ")[0]))),
    card("Error rate", ...errorRate(figures.sample)),
    card("Agreement", ...agreement(figures.agreement, session.pass_mark)),
    card("Reviewers", table(["Name", "Pairs", "Mean score"], reviewers) ?? note("Nobody has given a verdict yet.")),
    card("Left to do", table(["Queue", "Pairs"], [...queues, ...documents])),
  );
}

function errorRate(sample) {
  if (!sample) return [note("Score some pairs in the Random sample queue. A hundred give a first estimate.")];
  const range = element("span");
  Object.assign(range.style, { marginLeft: percent(sample.low), width: percent(sample.high - sample.low) });
  return [
    figure(percent(sample.rate), `95% interval: ${percent(sample.low)} to ${percent(sample.high)}`, "rate"),
    element("div", { className: "interval" }, range),
    note(`${count(sample.errors)} of ${count(sample.pairs)} kept pairs, drawn at random, were corrected or rejected.`),
  ];
}

function agreement(entries, passMark) {
  const rows = entries.map(({ reviewers, pairs, kappa }) => [reviewers.join(" and "), count(pairs), kappa?.toFixed(2) ?? "–"]);
  if (!rows.length) return [note("Some pairs go to two reviewers. Their agreement appears once both have scored one.")];
  return [
    table(["Reviewers", "Pairs", "Kappa"], rows),
    note(`Cohen's kappa on whether a pair scores ${passMark} or more: 1 is full agreement, and 0 is chance. It takes 10 pairs.`),
  ];
}
