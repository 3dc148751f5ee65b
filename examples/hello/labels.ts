export const labels = { team: "web" };
