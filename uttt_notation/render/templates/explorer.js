// Walks the graph of opening positions. Each is stored in one mirror image; `view` maps its squares to the screen's.
function setUpExplorer(root) {
  const nodes = DATA.explorers[root.dataset.place], geometry = DATA.geometry[2], part = (selector) => root.querySelector(selector);
  const trail = [{ node: nodes[0], view: DATA.symmetries[0], cells: [...nodes[0].cells], last: null }];

  function play(square) {
    const { node, view, cells } = trail.at(-1), [, target, symmetry] = node.links[square], turned = [];
    DATA.symmetries[symmetry].forEach((image, original) => (turned[image] = view[original]));
    trail.push({ node: nodes[target], view: turned, cells: cells.with(view[square], node.side === "X" ? "1" : "2"), last: view[square] });
    show();
  }

  function show() {
    const { node, view, cells, last } = trail.at(-1), body = part("tbody");
    const moves = node?.moves ?? [], scores = new Map(moves.map((move) => [move[0], move[5]]));
    const lit = Object.entries(node?.links ?? {}).map(([square, [merged]]) => [view[square], scores.get(merged)]);
    drawBoard(part(".board"), geometry, { cells, lit, last, onClick: (square) => play(view.indexOf(square)) });
    const line = trail.slice(1).map((step) => geometry.names[step.last]).join(" "), after = line ? `After ${line}` : "The empty board";
    part(".status").textContent = node
      ? `${after}: ${node.games.toLocaleString("en")} game${node.games === 1 ? "" : "s"}, ${node.side} to play.`
      : `This page goes no deeper. To go on, run: uttt explore FILE --moves "${line}"`;
    body.replaceChildren();
    for (const [square, games, wins, draws, losses, score, interval, name] of moves) {
      const row = add(body, "tr"), first = add(row, "td");
      add(first, "button", { type: "button" }, geometry.names[view[square]]);
      if (name) add(first, "small", {}, name);
      for (const text of [games.toLocaleString("en"), score, interval]) add(row, "td", { class: "number" }, text);
      const bar = add(add(row, "td"), "span", { class: "bar", title: `${wins} won, ${draws} drawn, ${losses} lost` });
      for (const count of [wins, draws, losses]) add(bar, "i").style.flex = count;
      row.addEventListener("click", () => play(square));
    }
    for (const button of root.querySelectorAll("[data-go]")) button.disabled = trail.length === 1;
  }

  part("[data-go=back]").addEventListener("click", () => (trail.pop(), show()));
  part("[data-go=start]").addEventListener("click", () => ((trail.length = 1), show()));
  show();
}
document.querySelectorAll(".explorer").forEach(setUpExplorer);
