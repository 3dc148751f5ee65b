throw new Error("not installed properly");
export const anything = 1;
