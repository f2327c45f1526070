// Evaluates the saved model for one patient, as model/scoring.py does for a file. It fits nothing.
(() => {
  const byId = (id) => document.getElementById(id);
  const { model, notes, sources } = JSON.parse(byId("patient-model").textContent);
  const { classifier, envelope, groups } = model;
  const form = byId("patient").querySelector("form");
  const fields = [...form.querySelectorAll("input, select")];

  const sum = (items) => items.reduce((a, b) => a + b, 0);
  const minus = (a, b) => a.map((value, i) => value - b[i]);
  const square = (a) => sum(a.map((value) => value * value));
  const times = (a, matrix) => matrix[0].map((_, k) => sum(a.map((value, i) => value * matrix[i][k])));
  const boxCox = (log, power) => (power === 0 ? log : Math.expm1(Math.min(log * power, 150)) / power);
  const functions = {
    standardize: (x) => x,
    box_cox: (x, power) => boxCox(Math.log(x), power),
    yeo_johnson: (x, power) => Math.sign(x) * boxCox(Math.log1p(Math.abs(x)), x < 0 ? 2 - power : power),
    log: Math.log,
    sqrt: Math.sqrt,
    inverse: (x) => 1 / Math.max(x, 1e-60),
  };

  // NaN for a missing value, and null for text that is not plainly one number, such as 1,286.
  function read({ input, level }) {
    const text = fields[input].value.trim().replace("\u2212", "-");
    if (level !== null) return text === "" ? NaN : Number(text === level);
    const { missing, missing_ranges: ranges } = model.inputs[input];
    if (text === "" || missing.includes(text)) return NaN;
    if (!/^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text) || /^[-+]?[1-9]\d{0,2},\d{3}$/.test(text)) return null;
    const value = Number(text.replace(",", "."));
    if (Math.abs(value) > 1e30) return null;
    return missing.map(Number).includes(value) || ranges.some(([a, b]) => a <= value && value <= b) ? NaN : value;
  }

  function prepare(x, i, moved) {
    for (const { kind, active, shift, scale, power, floor } of classifier.transforms) {
      if (!active[i]) continue;
      if (kind === "impute") {
        x = Number.isNaN(x) ? shift[i] : x;
        continue;
      }
      const takesZero = kind === "sqrt" || (kind === "box_cox" && power[i] > 0);
      const bounded = kind !== "standardize" && kind !== "yeo_johnson";
      if (bounded && (takesZero ? x + shift[i] < 0 : x + shift[i] <= 0)) [x, moved[i]] = [floor[i], true];
      x = functions[kind]((x + shift[i]) / scale[i], power[i]);
    }
    return Number.isNaN(x) && classifier.substitutes ? classifier.substitutes[i] : x;
  }

  function evidence(values, rule) {
    const centred = minus(values, rule.origin);
    if (rule.kind === "cut") {
      const margin = sum(centred.map((value, i) => value * rule.weights[i])) + rule.constant - rule.cut;
      return rule.high ? [-margin, margin] : [margin, -margin];
    }
    const scores = times(centred, rule.axes);
    return rule.centres.map((centre, j) =>
      rule.whiteners
        ? -(square(times(minus(scores, centre), rule.whiteners[j])) + rule.log_determinants[j]) / 2
        : sum(centre.map((value, k) => value * scores[k])) - square(centre) / 2,
    );
  }

  function isFar(values) {
    const point = minus(values, envelope.origin).map((value, i) => value / envelope.scale[i]);
    const white = envelope.white ? times(point, envelope.white) : point;
    return envelope.centres.every((centre) => square(minus(white, centre)) > envelope.limit);
  }

  function named(lead, flags) {
    const names = new Set(sources.filter((_, i) => flags[i]).map(({ input }) => model.inputs[input].label));
    return names.size ? lead + [...names].join(", ") : "";
  }

  function show(group, probabilities, remarks) {
    byId("patient-group").hidden = group === null;
    byId("patient-group").textContent = group === null ? "" : `The rule says: ${groups.labels[group]}`;
    byId("patient-probabilities").replaceChildren(
      ...probabilities.map((p, j) => {
        const item = document.createElement("li");
        const percent = p > 0.999 ? "over 99.9" : p < 0.001 ? "under 0.1" : (100 * p).toFixed(1);
        item.textContent = `${groups.labels[j]}: ${percent}%`;
        item.dataset.probability = p;
        return item;
      }),
    );
    byId("patient-note").textContent = remarks.filter(Boolean).join("; ");
  }

  function classify() {
    const raw = sources.map(read);
    if (raw.includes(null)) return show(null, [], [named("not classified, not plainly a number: ", raw.map((x) => x === null))]);
    const moved = [];
    const values = raw.map((x, i) => prepare(x, i, moved));
    const remarks = [named(notes.range, raw.map((x, i) => x < envelope.low[i] || x > envelope.high[i])), named(notes.moved, moved)];
    const gaps = raw.every(Number.isNaN) ? raw : values;
    if (gaps.some(Number.isNaN)) return show(null, [], [named(notes.missing, gaps.map(Number.isNaN)), ...remarks]);
    const logs = evidence(values, classifier.rule).map((value, j) => value + Math.log(classifier.priors[j]));
    const shares = logs.map((value) => Math.exp(value - Math.max(...logs)));
    const probabilities = shares.map((share) => share / sum(shares));
    const merits = probabilities.map((p, j) => p * classifier.costs[j]);
    show(merits.indexOf(Math.max(...merits)), classifier.rule.kind === "cut" ? [] : probabilities, [
      named(notes.filled, raw.map(Number.isNaN)),
      ...remarks,
      isFar(values) && notes.far,
    ]);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    classify();
  });
  // A result must never stand beside values that did not give it.
  for (const type of ["input", "reset"]) form.addEventListener(type, () => show(null, [], []));
})();
