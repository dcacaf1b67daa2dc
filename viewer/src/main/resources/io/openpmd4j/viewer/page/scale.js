import { baseOf, digits, format, powerOfTen, unitFor } from "./units.js";

/** The most decades that a logarithmic scale spans unless it is given a lower limit. */
const DECADES = { map: 8, line: 16 };

/** The decades of a symlog scale on each side of its linear middle. */
const SYMLOG_DECADES = 4;

/** A range that is narrower than this share of its values is shown from an origin. */
const NARROW = 1e-3;

const ROOM = 0.04;

export const SCALES = ["auto", "linear", "symmetric", "log", "symlog"];

/** Maps the values of a quantity from `low` to `high` onto shares from 0 to 1. */
export class Scale {
  constructor({ label, unit }, low, high, kind = "linear") {
    const margin = high > low ? 0 : Math.abs(low) / 10 || 1;
    Object.assign(this, { label, unit, kind, low: low - margin, high: high + margin });
    const linear = Math.max(-this.low, this.high) / 10 ** SYMLOG_DECADES;
    const warps = {
      log: [(value) => Math.log10(Math.abs(value)), (warped) => 10 ** warped],
      symlog: [(value) => Math.asinh(value / linear), (warped) => linear * Math.sinh(warped)],
    };
    const [warp, unwarp] = warps[kind] ?? [(value) => value, (warped) => warped];
    const start = warp(this.low);
    const span = warp(this.high) - start;
    this.share = (value) => (warp(value) - start) / span;
    this.at = (share) => unwarp(start + share * span);
  }

  /** Returns the scale that `openpmd plot` gives to some arrays' finite values. A log scale shows magnitudes. */
  static ofValues(quantity, arrays, { kind, limits, smallest, isMap }) {
    const { low, high, least } = extremesOf(arrays);
    const most = Math.max(-low, high);
    const [lower, upper] = limits ?? [];
    if (kind === "log") {
      const top = upper > 0 ? upper : most > (lower ?? 0) ? most : 10 * lower || 1;
      const floor = top / 10 ** DECADES[isMap ? "map" : "line"];
      const bottom = lower > 0 ? lower : Math.max(Math.min(least, Number(smallest ?? least), top / 10), floor);
      return new Scale(low < 0 ? { ...quantity, label: `|${quantity.label}|` } : quantity, bottom, top, kind);
    }
    const signed = limits ? upper > 0 && lower === -upper : Math.min(-low, high) > most / 10;
    const chosen = SCALES.includes(kind) && kind !== "auto" ? kind : isMap && signed ? "symmetric" : "linear";
    const mirrored = chosen === "symmetric" || (chosen === "symlog" && low < 0 && high > 0);
    const reach = Math.abs(upper ?? lower ?? most);
    // A line keeps clear of the frame, but may rest on zero.
    const room = isMap || (mirrored && limits) ? 0 : (high - low) * ROOM;
    const [from, to] = mirrored ? [-reach - room, reach + room] : [low && low - room, high && high + room];
    const width = to - from || most || 1;
    const bottom = lower ?? (from < (upper ?? Number.POSITIVE_INFINITY) ? from : upper - width);
    return new Scale(quantity, bottom, upper ?? (to > (lower ?? Number.NEGATIVE_INFINITY) ? to : lower + width), chosen);
  }

  get diverges() {
    return this.low < 0 && this.high > 0 && (this.kind === "symmetric" || this.kind === "symlog");
  }

  /** Returns the `title` of the axis, and about `count` `ticks`, each with a `share` and a `text`. */
  marks(count) {
    const { name, symbol, ticks } = this.kind.endsWith("log") ? this.#decades(count) : this.#steps(count);
    return {
      title: symbol ? `${name} (${symbol})` : name,
      ticks: ticks.map(([value, text]) => ({ share: this.share(value), text })),
    };
  }

  #steps(count) {
    const { low, high } = this;
    const base = baseOf(Math.max(-low, high), this.unit).factor;
    const step = base * 10 ** Math.ceil(Math.log10((high - low) / base));
    const origin = high - low < NARROW * Math.abs(low) ? step * Math.round(low / step) : 0;
    const { symbol, factor } = unitFor(Math.max(Math.abs(low - origin), Math.abs(high - origin)), this.unit);
    const shown = d3.ticks((low - origin) / factor, (high - origin) / factor, count);
    return {
      name: origin ? `${this.label} ${origin < 0 ? "+" : "−"} ${format(Math.abs(origin), this.unit, 14)}` : this.label,
      symbol,
      ticks: shown.map((value) => [origin + value * factor, digits(value, 10)]),
    };
  }

  #decades(count) {
    const most = Math.max(-this.low, this.high);
    const { symbol, factor } = baseOf(most, this.unit);
    const top = Math.floor(Math.log10(most / factor));
    const least = this.kind === "log" ? this.low : (3 * most) / 10 ** SYMLOG_DECADES;
    const bottom = Math.ceil(Math.log10(least / factor));
    if (top <= bottom) {
      return this.#steps(count);
    }
    const stride = Math.ceil(((top - bottom + 1) * (this.low < 0 ? 2 : 1)) / (count + 2));
    const ticks = d3.range(top, bottom - 1, -stride).flatMap((exponent) => [
      [factor * 10 ** exponent, powerOfTen(exponent)],
      [-factor * 10 ** exponent, `−${powerOfTen(exponent)}`],
    ]);
    return { name: this.label, symbol, ticks: [[0, "0"], ...ticks].filter(([value]) => value >= this.low && value <= this.high) };
  }
}

function extremesOf(arrays) {
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  let least = Number.POSITIVE_INFINITY;
  for (const array of arrays) {
    for (let i = 0; i < array.length; i++) {
      const value = array[i];
      if (Number.isFinite(value)) {
        low = Math.min(low, value);
        high = Math.max(high, value);
        least = value === 0 ? least : Math.min(least, Math.abs(value));
      }
    }
  }
  return low <= high ? { low, high, least } : { low: 0, high: 1, least };
}
