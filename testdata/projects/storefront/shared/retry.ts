export const retry = { attempts: 3 };
