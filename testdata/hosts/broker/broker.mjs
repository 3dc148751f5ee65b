export class Queue {
  constructor(props) {
    this[Symbol.for("broker.entity")] = true;
    this.props = props;
  }
}

export const days = (count) => count * 86400;
