// The work is in standard deviations about the midpoint of the means, where the covariance is [[1, r], [r, 1]].
(() => {
  const byId = (id) => document.getElementById(id);
  const { groups, means, sds, correlation, probe } = JSON.parse(byId("start").textContent);
  const middle = sds.map((_, k) => (means[0][k] + means[1][k]) / 2);
  const standard = (point) => point.map((value, k) => (value - middle[k]) / sds[k]);
  const half = standard(means[1]);
  const reach = Math.max(...half.map(Math.abs)) + 3;
  const [centreX, centreY, unit] = [276, 224, 220 / reach];
  const screen = ([x, y]) => [centreX + unit * x, centreY - unit * y];
  const set = (element, attributes) => Object.entries(attributes).forEach((entry) => element.setAttribute(...entry));
  const figure = (value) => (Math.abs(value) < 0.0005 ? 0 : value).toFixed(3);
  const tidy = (value) => Number(value.toPrecision(6));

  function line(id, from, to) {
    const [[x1, y1], [x2, y2]] = [screen(from), screen(to)];
    set(byId(id), { x1, y1, x2, y2 });
  }

  function update() {
    const [rho, shrinkage, x, y] = ["correlation", "shrinkage", "probe-x", "probe-y"].map((id) => byId(id).valueAsNumber);
    if (!(Math.abs(rho) < 1 && shrinkage >= 0 && shrinkage <= 1 && Number.isFinite(x + y))) {
      for (const id of ["direction", "separation", "ratio", "class"]) byId(id).textContent = "–";
      return;
    }
    const r = rho * (1 - shrinkage);
    const w = [half[0] - r * half[1], half[1] - r * half[0]].map((value) => (2 * value) / (1 - r * r));
    const point = standard([x, y]);
    const ratio = w[0] * point[0] + w[1] * point[1];
    const raw = w.map((value, k) => value / sds[k]);
    // The direction's sign is free; it is shown with x positive.
    const sign = Math.sign(raw[0] || raw[1]);
    byId("direction").textContent = sign ? `(${raw.map((value) => figure((sign * value) / Math.hypot(...raw))).join(", ")})` : "none";
    byId("separation").textContent = figure(2 * (w[0] * half[0] + w[1] * half[1]));
    byId("ratio").textContent = figure(ratio);
    byId("class").textContent = groups[ratio > 0 ? 1 : 0];
    draw(r, w.map((value) => (sign * value) / (Math.hypot(...w) || 1)), point);
  }

  function draw(r, [u, v], point) {
    means.map(standard).map(screen).forEach(([x, y], j) => {
      [...byId(`group-${j}`).children].forEach((ellipse, k) => {
        const [rx, ry] = [1 + r, 1 - r].map((variance) => (k + 1) * unit * Math.sqrt(variance));
        set(ellipse, { rx, ry, transform: `translate(${x} ${y}) rotate(-45)` });
      });
      set(byId(`name-${j}`), { x, y: y - 12 });
    });
    line("boundary", [2 * reach * v, -2 * reach * u], [-2 * reach * v, 2 * reach * u]);
    line("arrow", [0, 0], [0.6 * reach * u, 0.6 * reach * v]);
    const [cx, cy] = screen(point);
    set(byId("probe"), { cx, cy });
  }

  function drawTicks(k) {
    const rough = (reach * sds[k]) / 3;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
    const first = Math.ceil((middle[k] - reach * sds[k]) / step);
    for (let value = first * step; value <= middle[k] + 0.97 * reach * sds[k]; value += step) {
      const at = (value - middle[k]) / sds[k];
      const text = document.createElementNS(byId("plot").namespaceURI, "text");
      set(text, k ? { x: 50, y: screen([0, at])[1] + 4, "text-anchor": "end" } : { x: screen([at, 0])[0], y: 462, "text-anchor": "middle" });
      text.textContent = tidy(Math.round(value / step) * step);
      byId("ticks").append(text);
    }
  }

  function put(id, value) {
    byId(id).value = byId(`${id}-slider`).value = value;
  }

  function control(id, min, max, step, start) {
    set(byId(`${id}-slider`), { min, max, step });
    put(id, start);
    byId(`${id}-slider`).addEventListener("input", (event) => (put(id, tidy(event.target.valueAsNumber)), update()));
    byId(id).addEventListener("input", (event) => ((byId(`${id}-slider`).value = event.target.value), update()));
  }

  function drag(event) {
    if (!event.buttons) return;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(byId("plot").getScreenCTM().inverse());
    [x - centreX, centreY - y].forEach((offset, k) => put(`probe-${"xy"[k]}`, tidy(middle[k] + sds[k] * Number((offset / unit).toFixed(2)))));
    update();
  }

  control("correlation", -0.99, 0.99, 0.01, tidy(correlation));
  control("shrinkage", 0, 1, 0.01, 0);
  sds.forEach((sd, k) => {
    control(`probe-${"xy"[k]}`, middle[k] - reach * sd, middle[k] + reach * sd, sd / 20, tidy(probe[k]));
    drawTicks(k);
  });
  for (const type of ["pointerdown", "pointermove"]) byId("plot").addEventListener(type, drag);
  update();
})();
