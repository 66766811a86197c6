export const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b2230; --muted: #5c6678; --line: #dde1e8;
  --bad: #b3261e; --warn: #8a5a00; --good: #176b3a; --bar: #2f6fdb; --tint: 91%; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12161d; --card: #1b212b; --ink: #e4e8ef; --muted: #9aa5b5; --line: #313a48;
    --bad: #ff8a80; --warn: #f0c050; --good: #6fd695; --bar: #6ea4ff; --tint: 24%; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--ink); font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
header, nav, main { padding: 0 max(20px, 50vw - 600px); }
header { padding-block: 18px 12px; background: var(--card); border-top: 5px solid var(--tone); }
h1 { margin: 0; font-size: 24px; color: var(--tone); }
h2 { margin: 26px 0 8px; font-size: 17px; }
h3 { margin: 0 0 6px; font-size: 14px; }
p, ul, ol { margin: 4px 0; }
section { scroll-margin-top: 50px; }
main { padding-bottom: 40px; }
nav { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 0 20px; background: var(--card); border-block: 1px solid var(--line); }
nav a { padding: 8px 0; color: var(--bar); text-decoration: none; }
summary { cursor: pointer; }
input { width: min(320px, 100%); padding: 6px 10px; font: inherit; border: 1px solid var(--line); border-radius: 6px; }
small { display: block; font-weight: 400; }
i { display: inline-block; padding: 0 6px; border-radius: 4px; font-style: normal; font-size: 12px; background: var(--line); }
i[style] { background: hsl(var(--hue) 70% var(--tint)); }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 6px 12px; text-align: left; vertical-align: top; overflow-wrap: break-word; }
th { color: var(--muted); font-size: 12px; border-bottom: 1px solid var(--line); }
tr + tr td { border-top: 1px solid var(--line); }
.failed, .error, .unschedulable, .shut { --tone: var(--bad); }
.warning, .order-dependent { --tone: var(--warn); }
.passed, .schedulable, .open, .fixes { --tone: var(--good); }
.muted, output { color: var(--muted); }
.card, .scroll, .finding, .node { background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
.card, .finding, .node { padding: 10px 14px; }
.scroll { overflow-x: auto; margin: 8px 0; }
.badge { padding: 1px 8px; border-radius: 10px; font-size: 12px; font-weight: 400; color: var(--tone, var(--muted)); }
.badge, .fixes, .doors .open, .doors .shut { background: color-mix(in srgb, var(--tone, var(--muted)) 11%, transparent); }
.schedulable, .unschedulable, .order-dependent { white-space: nowrap; }
.finding { margin: 8px 0; border-left: 4px solid var(--tone, var(--muted)); }
.finding code { float: right; margin-left: 12px; font-size: 12px; line-height: 21px; color: var(--tone, var(--muted)); }
.finding td:first-child { width: 28%; }
.fixes { margin: 8px 0 4px; padding: 8px 12px; border-radius: 6px; }
.more > summary { padding: 6px 0; color: var(--bar); }
.open, .shut { color: var(--tone); }
.doors .open, .doors .shut { min-width: 130px; margin: 2px 0; padding: 2px 8px; border-radius: 4px; font-size: 12px; }
.doors td + td, .doors th + th { padding-inline: 4px; }
.runs { display: grid; gap: 12px; grid-template-columns: repeat(auto-fit, minmax(300px, 1fr)); align-items: start; }
.runs ol { padding-left: 4em; }
.groups { display: flex; flex-wrap: wrap; gap: 10px; }
.group { flex: 0 1 calc(var(--nodes) * 260px - 10px); margin-top: 4px; }
.group > summary .meters { margin: 2px 0 0 16px; }
.nodes { display: grid; gap: 10px; margin-top: 6px; grid-template-columns: repeat(auto-fill, minmax(225px, 1fr)); }
.more .node { content-visibility: auto; contain-intrinsic-size: auto 200px; }
.meter { display: flex; justify-content: space-between; gap: 8px; min-width: 150px; margin-bottom: 4px; padding-bottom: 5px; font-size: 12px;
  background: linear-gradient(90deg, var(--bar) var(--used), var(--line) 0) bottom / 100% 4px no-repeat; }
.meter span { color: var(--muted); }
.meter.full { --bar: var(--bad); }
.meters { display: grid; gap: 0 20px; grid-template-columns: repeat(auto-fit, minmax(170px, 1fr)); }
#pools td:last-child { width: 70%; }
`;

/** The page is whole without it: it adds only the filter over the nodes. */
export const SCRIPT = `
const filter = document.getElementById('filter');
const cards = [...document.querySelectorAll('.node')];
const folds = [...document.querySelectorAll('#nodes details')].map((fold) => ({ fold, wasOpen: fold.open }));
let names;
filter.hidden = false;
filter.addEventListener('input', () => {
  names ??= cards.map((card) => (card.firstChild.textContent + ' ' + card.lastChild.textContent).toLowerCase());
  const wanted = filter.value.trim().toLowerCase();
  let matches = 0;
  cards.forEach((card, index) => {
    card.hidden = !names[index].includes(wanted);
    matches += card.hidden ? 0 : 1;
  });
  for (const { fold, wasOpen } of folds) {
    fold.hidden = !fold.querySelector('.node:not([hidden])');
    fold.open = wanted ? matches <= 300 : wasOpen;
  }
  document.getElementById('matches').textContent = wanted && matches + ' of ' + cards.length + ' nodes';
});
`;
