const nodes = [...document.querySelectorAll(".node")];
const edges = [...document.querySelectorAll(".edge")];

function select(node) {
  for (const other of nodes) other.setAttribute("aria-pressed", other === node);
  for (const edge of edges) {
    const ends = [edge.dataset.from, edge.dataset.to];
    edge.classList.toggle("lit", ends.includes(node.dataset.id));
  }
  const details = document.getElementById("details");
  details.replaceChildren(document.getElementById(node.dataset.details).content.cloneNode(true));
  details.scrollTop = 0;
}

// The nearest node in that direction. Up and down stay in the column; left and right take the next one.
function neighbour(node, [dx, dy]) {
  const offset = (other) => [other.dataset.x - node.dataset.x, other.dataset.y - node.dataset.y];
  const ahead = nodes.filter((other) => {
    const [x, y] = offset(other);
    return dx ? x * dx > 0 : x === 0 && y * dy > 0;
  });
  const distance = (other) => 100 * Math.abs(offset(other)[0]) + Math.abs(offset(other)[1]);
  return ahead.sort((one, other) => distance(one) - distance(other))[0];
}

const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function targetOf(key, node) {
  if (key in arrows) return neighbour(node, arrows[key]);
  return ["Enter", " "].includes(key) ? node : null;
}

for (const node of nodes) {
  node.addEventListener("click", () => select(node));
  node.addEventListener("keydown", (event) => {
    const target = targetOf(event.key, node);
    if (target) {
      event.preventDefault();
      target.focus();
      select(target);
    }
  });
}

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
});

for (const link of document.querySelectorAll("#points a")) {
  link.addEventListener("click", () => {
    document.getElementById(link.hash.slice(1)).open = true;
  });
}

addEventListener("beforeprint", () => {
  for (const chapter of document.querySelectorAll(".chapter")) chapter.open = true;
});
