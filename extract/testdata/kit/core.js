// runs F-NotProject
const hide = (target, key) => Object.defineProperty(target, Symbol.for(key), { value: true });

class Attribute {
  constructor(name) { this.attribute = name; }
  toString() { return `<${this.attribute}>`; }
}

export class Queue {
  constructor(props) {
    if (props?.invalid) throw new Error("invalid queue");
    this.props = props;
    hide(this, "kit.entity");
  }
  get kind() { return "queue"; }
  get next() { return this.props.next; }
  get url() { return new Attribute("url"); }
}

export const glue = (strings, ...values) => String.raw(strings, ...values);
export const link = (to) => ({ link: to });
export const size = (list) => list.length;
export const later = () => "later";
export const shout = (text) => text.toUpperCase();
export const queue = (name) => new Queue({ name });
export const wrap = (inner) => ({ inner });
export const spin = () => { for (;;); };
export const whirl = () => { for (;;); };
export const label = (to) => `to ${to}`;
export const secret = () => process.env.SECRET;

export const TIERS = { free: 1, paid: 5 };
export const price = { valueOf: () => 5, toString: () => "five", [Symbol.for("kit.live")]: true };
export const regions = new Map([["eu", "Europe"]]);

class Composite {}

export const Module = (factory, name) => (props) => {
  const members = factory(props);
  if (members.invalid) throw new Error("invalid member");
  return Object.defineProperty(hide(Object.assign(new Composite(), members), "kit.module"), "moduleName", { value: name });
};
export const Compiled = Module(({ name }) => ({ step: new Queue({ name }) }));
export const stage = (name) => ({ output(key) { return `${name}.${key}`; } });
