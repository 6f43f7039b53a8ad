/** A value in localStorage. Where that is blocked or full, it lasts as long as the page. */
export class Stored<Value> {
  private unsaved: Value | undefined;

  constructor(private readonly key: string) {}

  read(): Value | undefined {
    try {
      return this.unsaved ?? JSON.parse(localStorage.getItem(this.key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Returns whether the value will survive a reload. */
  write(value: Value): boolean {
    try {
      localStorage.setItem(this.key, JSON.stringify(value));
      this.unsaved = undefined;
      return true;
    } catch {
      this.unsaved = value;
      return false;
    }
  }
}
