export interface Service {
  image: string;
  replicas: number;
}
