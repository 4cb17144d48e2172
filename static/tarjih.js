"use strict";

const panel = document.querySelector("#panel");

async function showQuotes(url) {
  const response = await fetch(url, { headers: { "HX-Request": "true" }, cache: "no-store" });
  if (!response.ok || response.redirected) {
    location.assign(url);
    return;
  }
  panel.querySelector("div").innerHTML = await response.text();
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-quotes]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey) && !document.querySelector("main > #quotes")) {
    event.preventDefault();
    showQuotes(link.href);
  } else if (event.target === panel && (event.offsetX < 0 || event.offsetX > panel.clientWidth)) {
    panel.close();
  }
});

// Weights change the address without a reload, so the filter form and the language links follow it.
document.addEventListener("htmx:replacedInHistory", () => {
  const weights = [...new URLSearchParams(location.search)].filter(([name, value]) => name.startsWith("w-") && value);
  const hidden = weights.map(([name, value]) => Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  document.querySelector("#kept-weights").replaceChildren(...hidden);
  for (const link of document.querySelectorAll("a[hreflang]")) {
    const url = new URL(location);
    url.searchParams.set("lang", link.hreflang);
    link.href = url;
  }
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Figures name their colors as CSS variables, so that they follow the page into the dark.
function drawCharts() {
  const style = getComputedStyle(document.body);
  const themed = (_, value) =>
    typeof value === "string" && /^var\(--\w+\)$/.test(value) ? style.getPropertyValue(value.slice(4, -1)).trim() : value;
  for (const chart of document.querySelectorAll(".chart")) {
    const { data, layout } = JSON.parse(chart.previousElementSibling.textContent, themed);
    // Nastaliq is too tall for tick labels.
    layout.font = { family: `"Noto Sans Arabic", ${style.getPropertyValue("--sans")}`, color: style.color, size: 13 };
    Plotly.newPlot(chart, data, layout, { displayModeBar: false, responsive: true }).then(() =>
      chart.on("plotly_click", ({ points }) => points[0].customdata && showQuotes(points[0].customdata)),
    );
  }
}

addEventListener("load", () => {
  if (window.Plotly) {
    document.fonts.load('1em "Noto Sans Arabic"', document.dir === "rtl" ? "ع" : " ").finally(drawCharts);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawCharts);
  }
});
