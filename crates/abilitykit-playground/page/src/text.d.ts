// The bundler imports the gallery's files as text.

declare module "*.ron" {
  const text: string;
  export default text;
}

declare module "*.csv" {
  const text: string;
  export default text;
}
