"use strict";
const charts = JSON.parse(document.getElementById("charts").textContent);
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const axis = (text, options) => ({ title: { display: true, text }, ...options });

Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, locale: "en" });
Object.assign(Chart.defaults, { color: colour("soft"), borderColor: colour("line") });
Object.assign(Chart.defaults.interaction, { mode: "index", intersect: false });
Object.assign(Chart.defaults.datasets.bar, { barPercentage: 1, categoryPercentage: 0.9 });
Chart.defaults.plugins.legend.labels.boxWidth = 12;

const bars = (label, data, name) => ({ label, data, backgroundColor: colour(name) });

const configs = {
  scores({ kept, rejected, cutoff }) {
    const width = 1 / kept.length;
    const points = (counts) => counts.map((y, bin) => ({ x: (bin + 0.5) * width, y }));
    const range = ([{ raw }]) => `${(raw.x - width / 2).toFixed(2)} to ${(raw.x + width / 2).toFixed(2)}`;
    const cutoffLine = {
      id: "cutoff",
      afterDatasetsDraw({ ctx, chartArea, scales }) {
        const x = scales.x.getPixelForValue(cutoff);
        ctx.fillStyle = colour("ink");
        ctx.fillRect(x - 1, chartArea.top, 2, chartArea.height);
        ctx.textAlign = cutoff > 0.5 ? "right" : "left";
        ctx.fillText(" cut-off ", x, chartArea.top + 12);
      },
    };
    const powersOfTen = (value) => (Number.isInteger(Math.log10(value)) ? value.toLocaleString("en") : null);
    return {
      data: { datasets: [bars("Rejected", points(rejected), "rejected"), bars("Kept", points(kept), "kept")] },
      plugins: cutoff === null ? [] : [cutoffLine],
      options: {
        scales: {
          x: axis("Adequacy", { type: "linear", min: 0, max: 1, offset: false, stacked: true, grid: { display: false } }),
          y: axis("Pairs (log scale)", { type: "logarithmic", min: 0.7, stacked: true, ticks: { callback: powersOfTen } }),
        },
        plugins: { tooltip: { callbacks: { title: range } } },
      },
    };
  },

  stretches({ starts, stages }) {
    const several = starts.some(({ origin }) => origin !== starts[0].origin);
    const line = (start) => start.line.toLocaleString("en");
    const shorten = (name) => (name.length > 20 ? `${name.slice(0, 9)}…${name.slice(-6)}` : name);
    return {
      data: {
        labels: starts.map((start) => (several ? [line(start), shorten(start.origin)] : line(start))),
        datasets: stages.map(({ name, index, percents }) => bars(name, percents, `stage${index}`)),
      },
      options: {
        scales: {
          x: axis("Line", { stacked: true, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 24 } }),
          y: axis("Rejected", { stacked: true, suggestedMax: 20, ticks: { callback: (value) => `${value}%` } }),
        },
        plugins: {
          tooltip: {
            callbacks: {
              title: ([{ dataIndex }]) => `${starts[dataIndex].origin}, from line ${line(starts[dataIndex])}`,
              label: ({ dataset, raw }) => `${dataset.label}: ${raw.toFixed(1)}%`,
            },
          },
        },
      },
    };
  },

  lengths({ width, sides }) {
    const last = sides[0].rows.length - 1;
    return {
      data: {
        labels: sides[0].rows.map((_, bin) => `${bin * width}${bin === last ? "+" : ""}`),
        datasets: sides.map(({ name, rows }, side) => bars(name, rows, side ? "stage1" : "repaired")),
      },
      options: {
        scales: {
          x: axis("Characters", { grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 16 } }),
          y: axis("Kept rows", { ticks: { precision: 0 } }),
        },
      },
    };
  },
};

for (const [name, numbers] of Object.entries(charts)) {
  new Chart(`chart-${name}`, { type: "bar", ...configs[name](numbers) });
}
for (const heading of document.querySelectorAll("h2")) {
  const link = { href: `#${heading.parentElement.id}`, textContent: heading.textContent };
  document.querySelector("nav").append(Object.assign(document.createElement("a"), link));
}
