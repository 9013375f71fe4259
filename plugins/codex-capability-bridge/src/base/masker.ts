import { FILE_START, MASK, maskStrings, redact } from './redact.ts';
import { maskPrivateKeys } from './redact-keys.ts';
import { SecretValues } from './secret-values.ts';

/** Masks by pattern, and the known secrets of a project wherever they turn up. */
export class Masker {
  private readonly values: SecretValues;

  constructor(
    private readonly emails = false,
    values: string[] = [],
  ) {
    this.values = new SecretValues(values);
  }

  text(text: string, isCode = false): string {
    if (this.values.isEmpty) return redact(text, this.emails, isCode);
    // A private key is known by its whole form, and a pattern could take only a part of a value.
    const withoutKeys = text.split(FILE_START).map(maskPrivateKeys).join('');
    return redact(this.values.replaceIn(withoutKeys, MASK), this.emails, isCode);
  }

  deep<T>(whole: T, keep?: ReadonlySet<string>): T {
    return maskStrings(whole, (text) => this.text(text), keep);
  }
}
