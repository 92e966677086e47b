export const STYLE = `
:host { display: block; }
* { box-sizing: border-box; }
.explorer { font: 14px/1.45 var(--jp-ui-font-family, system-ui, sans-serif);
  color: var(--jp-ui-font-color1, inherit); padding: 4px 0; outline: none;
  max-width: calc(var(--whole) * var(--largest)); container-type: inline-size;
  --largest: 1pt; --smallest: 1px; --room: 9999px; } /* A figure's point, and the height for it. */
.controls { display: flex; flex-wrap: wrap; gap: .43em 1.7em; align-items: center; margin-bottom: .57em; }
.slider { display: flex; flex: 1 1 20.7em; gap: .57em; align-items: center; min-width: 0; }
.slider input { flex: 1; min-width: 60px; height: 24px; margin: 0; touch-action: pan-y pinch-zoom; }
.slider span:last-child { font-variant-numeric: tabular-nums; white-space: nowrap; }
.group { display: flex; flex-wrap: wrap; gap: .3em .7em; align-items: center; }
.group label { white-space: nowrap; padding: 2px 0; }
input { accent-color: #d55e00; cursor: pointer; }
button { font: inherit; color: inherit; background: none; border: 1px solid #888;
  border-radius: 5px; padding: .2em .85em; cursor: pointer; }
button:hover { background: #8883; }
.stage { position: relative; }
.panels { display: flex; justify-content: center; margin: auto; background: #fff; border-radius: 4px;
  overflow: hidden; max-width: calc(var(--whole) * max(var(--smallest), var(--room) / var(--height))); }
.panel { position: relative; min-width: 0; flex: var(--share) 1 0; }
.panel svg { display: block; width: 100%; -webkit-user-select: none; user-select: none; }
.above { position: absolute; inset: 0; will-change: transform; } /* So the image is not repainted. */
.crossings { visibility: hidden; stroke: #767676; stroke-width: 1.6; stroke-linecap: round; }
.panel:is(.held, :has(.grip:focus-visible)) .crossings { visibility: visible; }
.grip { position: absolute; width: 1.86em; height: 1.86em; margin: -.93em; padding: 0; cursor: grab;
  border: .11em dashed #222; border-radius: 50%; touch-action: none; }
.grip:focus-visible { outline: 2px solid #222; outline-offset: 1px; }
.notice { position: absolute; top: 50%; left: 50%; translate: -50% -50%; width: max-content;
  max-width: 90%; display: grid; gap: .6em; justify-items: center; text-align: center; }
.behind .notice { padding: .6em 1em; background: #fff; color: #222; border: 1px solid #888; border-radius: 5px; }
.behind svg { opacity: .4; }
.said { display: grid; padding-top: .43em; font-variant-numeric: tabular-nums; }
/* Room for the longest sentence, where that is known, so that nothing below it jumps. */
.said::after { content: attr(data-longest) " 00"; visibility: hidden; grid-area: 1 / 1; }
.sentence { margin: 0; min-height: 2.9em; grid-area: 1 / 1; }
.error { color: var(--jp-error-color1, #b00020); }
.foot { display: flex; gap: 1em; justify-content: space-between; align-items: start; font-size: 12.5px; }
.hint { margin: 0; }
.hint span { display: none; }
.enlarge { white-space: nowrap; }
@container (max-width: 560px) {
  .panels { flex-wrap: wrap; max-width: none; }
  .panel { flex: none; width: calc(var(--share) * min(var(--largest), (100cqw - 1px) / var(--across),
    max(var(--smallest), var(--room) / var(--tall)))); }
  .hint span { display: inline; }
}

.lecture { display: flex; flex-direction: column; width: 100%; height: 100%; max-width: none;
  padding: 2vh 2.5vw; border: 0; overflow: auto; background: #fff; color: #222; color-scheme: light;
  --paper: #fff;
  font-size: max(14px, min(3vh, 2.1vw)); line-height: 1.3; }
.lecture slot { display: block; margin-bottom: .6em; }
.lecture input { zoom: 1.8; }
.lecture .slider { flex-basis: 15em; }
.lecture .group label { display: flex; gap: .1em; align-items: center; }
.lecture .group input { margin: 0 3px; }
.lecture .stage { flex: 1 0 35vh; container-type: size; display: grid; place-items: center; }
.lecture .panels { width: min(100cqw, 100cqh * var(--whole) / var(--height)); max-width: none; flex-wrap: nowrap; }
.lecture .panel { flex: var(--share) 1 0; }
.lecture .said { padding-right: 130px; }
.lecture .sentence { min-height: 2.6em; }
.lecture .foot { position: absolute; right: 16px; bottom: 16px; }
.lecture .hint { display: none; }
@container (max-aspect-ratio: 1) {
  .lecture .panels { width: 100cqw; flex-wrap: wrap; }
  .lecture .panel { flex: none; width: calc(var(--share) * min((100cqw - 1px) / var(--across), 100cqh / var(--tall))); }
}
@media (max-width: 560px) {
  .lecture .said { padding-right: 0; }
  .lecture .foot { position: static; justify-content: end; }
  .lecture input { zoom: 1; }
}
`;
