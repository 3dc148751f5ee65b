import _ from "lodash";
import merge from "lodash/merge.js";
import fp from "lodash/fp.js";
class Point { x = 1; }
export const result = [
  merge({ a: [{ b: 1 }] }, { a: [{ c: 2 }], d: new Date(0) }), _.cloneDeep({ m: [...new Map([[1, 2]])], r: _.range(3) }), _.isEqual(new Set([1]), new Set([1])),
  _.kebabCase("déjà vuFooBar 😀x"), _.toArray("a😀👍🏽b"), _.truncate("😀".repeat(9), { length: 5 }), _.template("<%= a %>-${b}")({ a: 1, b: 2 }),
  _.isPlainObject(new Point()), _.isPlainObject({}), _.isNative(Math.pow), _.isNative(RegExp), _.isNative(() => 1), _.isError(_.attempt(() => JSON.parse("{"))),
  _.orderBy([{ k: 2 }, { k: 1 }], "k"), _.set({}, "a[0].b", 1), _.round(1.005, 2), _.isBuffer(Buffer.from("a")), _.isTypedArray(new Uint8Array(1)),
  _([1, 2, 3]).map((x) => x * 2).filter((x) => x > 2).value(), _.curry((a: number, b: number) => a + b)(1)(2), fp.flow(fp.map((x: number) => x + 1), fp.sum)([1, 2]),
];
