import type { PlanStep, TaskEvent } from '../tasks/events.ts';
import { withoutShell } from '../tools/wording/facts.ts';
import { lookOf, printable, printableDeep } from '../tools/wording/printable.ts';
import { clock } from '../tools/wording/times.ts';
import { layOut, planRows, type Row, rowsOf } from './event-rows.ts';
import { Lanes } from './race-view.ts';

const TICK_MS = 250;
const MAX_STEPS = 8;
const NO_STAMP = ' '.repeat('00:00  '.length);
const WRAP_OFF = '\x1b[?7l';
const WRAP_ON = '\x1b[?7h';
const CLEAR_LINE = '\r\x1b[2K';
const LINE_UP = '\x1b[A';

/** The part of a long plan that is around its first open step. */
function currentSteps(steps: PlanStep[], max: number): PlanStep[] {
  const open = steps.findIndex(({ status }) => status !== 'done');
  const wanted = open < 0 ? steps.length : open - Math.floor(max / 4);
  const start = Math.max(Math.min(wanted, steps.length - max), 0);
  return steps.slice(start, start + max);
}

/** A running task: a log that scrolls and, on a terminal, a footer with its plan, a clock and what it does now. */
export class LiveView {
  private readonly hasFooter: boolean;
  private startedAt?: number;
  private plan: PlanStep[] = [];
  private readonly lanes = new Lanes();
  private activity = '';
  private footer: string[] = [];
  private unwritten: string[] = [];
  private hasLog = false;
  private isPaused = false;
  private ticker?: NodeJS.Timeout;

  constructor(private readonly stream: NodeJS.WriteStream) {
    this.hasFooter = !!stream.isTTY && process.env.TERM !== 'dumb';
  }

  /** Without this, the clock starts with the first thing that is shown. */
  startClock(at: number): void {
    this.startedAt = at;
  }

  add(raw: TaskEvent): void {
    const event = printableDeep(raw);
    if (this.lanes.take(event)) this.setActivity('Racing');
    else if (event.type === 'activity') this.setActivity(event.what);
    else if (event.type === 'plan' && this.hasFooter) this.plan = event.steps;
    else this.log(rowsOf(event), Date.parse(event.at));
    this.draw();
  }

  note(row: Row): void {
    this.unwritten.push(...layOut([row], '', lookOf(this.stream)));
    this.draw();
  }

  setActivity(what: string): void {
    if (!this.hasFooter) return;
    this.activity = printable(withoutShell(what));
    this.ticker ??= setInterval(() => this.draw(), TICK_MS).unref();
    this.draw();
  }

  /** Leaves the terminal to a question. What happens meanwhile is shown after it. */
  async pausedFor<T>(question: () => Promise<T>): Promise<T> {
    this.replaceFooter([]);
    this.isPaused = true;
    try {
      return await question();
    } finally {
      this.isPaused = false;
      this.draw();
    }
  }

  /** Takes the footer away, and leaves the plan as it stood at the end. */
  close(): void {
    clearInterval(this.ticker);
    this.activity = '';
    this.unwritten.push(...layOut(planRows(this.plan), NO_STAMP, lookOf(this.stream)));
    if (this.hasLog || this.unwritten.length > 0) this.unwritten.push('');
    this.replaceFooter([]);
    this.isPaused = true;
  }

  private stamp(at: number): string {
    this.startedAt ??= at;
    return `${clock(at - this.startedAt).padStart(5)}  `;
  }

  private log(rows: Row[], at: number): void {
    this.unwritten.push(...layOut(rows, this.stamp(at), lookOf(this.stream)));
  }

  private draw(): void {
    if (!this.isPaused) this.replaceFooter(this.activity ? this.footerNow() : []);
  }

  private footerNow(): string[] {
    const look = lookOf(this.stream);
    const stamp = this.stamp(Date.now());
    // The cursor cannot go back to a row that has left the screen.
    const room = this.stream.rows ? Math.max(this.stream.rows - 2, 0) : MAX_STEPS;
    const steps = currentSteps(this.plan, Math.min(room, MAX_STEPS));
    return [
      ...layOut(planRows(steps), NO_STAMP, look),
      ...layOut(this.lanes.rows(), ' '.repeat(stamp.length), look),
      ...layOut([{ text: this.activity, colour: 'cyan' }], stamp, look),
    ];
  }

  /** In one write, so that nothing flickers. With wrapping off, each line of the footer is one row. */
  private replaceFooter(footer: string[]): void {
    const text = footer.join('\n');
    if (this.unwritten.length === 0 && text === this.footer.join('\n')) return;
    const erase = this.footer.map(() => CLEAR_LINE).join(LINE_UP);
    const log = this.unwritten.map((line) => `${line}\n`).join('');
    this.stream.write(erase + log + (text && WRAP_OFF + text + WRAP_ON));
    this.hasLog ||= log !== '';
    this.unwritten = [];
    this.footer = footer;
  }
}
