export const ports = { web: 80, admin: 8000 + 80 };
