/** A value in the browser's storage. Where that is blocked or full, it lasts as long as the page. */
export class Stored<Value> {
  private unsaved: Value | undefined;

  constructor(
    private readonly key: string,
    private readonly storage = () => localStorage,
  ) {}

  read(): Value | undefined {
    try {
      return this.unsaved ?? JSON.parse(this.storage().getItem(this.key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Call back when another tab writes it. */
  watch(listener: () => void): void {
    window.addEventListener("storage", ({ key }) => key === this.key && listener());
  }

  /** Returns whether the value will survive a reload. */
  write(value: Value): boolean {
    try {
      this.storage().setItem(this.key, JSON.stringify(value));
      this.unsaved = undefined;
      return true;
    } catch {
      this.unsaved = value;
      return false;
    }
  }
}
