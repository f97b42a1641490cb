// Runs at the top of a report, inside a frame, and tells the outer page what the
// browser made of it. The report's policy blocks each request, and reports it.
const problems = [];
addEventListener("securitypolicyviolation", (event) => problems.push("requested " + event.blockedURI));

function spills(inner, outer) {
  return inner.left < outer.left - 1 || inner.right > outer.right + 1 || inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1;
}

function inspect() {
  for (const entry of performance.getEntriesByType("resource")) problems.push("requested " + entry.name);
  if (document.documentElement.scrollWidth > innerWidth) problems.push("the page scrolls sideways");
  for (const svg of document.querySelectorAll(".parts div > svg")) {
    const box = svg.getBoundingClientRect();
    const shapes = [...svg.querySelectorAll("path, rect")].filter((shape) => shape.getBBox().width > 0);
    if (box.width < 100 || box.height < 50 || shapes.length === 0) problems.push("not drawn: " + svg.ariaLabel);
    for (const text of svg.querySelectorAll("text")) {
      if (spills(text.getBoundingClientRect(), box)) problems.push("cut off: " + text.textContent);
    }
  }
  parent.postMessage({ frame: name, figures: document.querySelectorAll("figure:has(.parts svg)").length, problems }, "*");
}
addEventListener("load", () => setTimeout(inspect, 100));
