export const labels = { team: "storefront" };
