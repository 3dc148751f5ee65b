export const suffix = (name: string): string => [name, "jobs"].map((part) => part).join("-");
