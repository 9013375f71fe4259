// What a page that has the secret may ask for.
import { anyObject, choice, flag, number, object, optional } from '../base/schema.ts';
import { anyText, many } from '../base/stored.ts';
import type { Content } from './assets.ts';
import { answerCall, callsOf, forecastFor, type Site } from './calls.ts';
import { NewsWatch } from './news.ts';
import { pictureFor } from './pictures.ts';
import { type Listing, PAGE_TOOLS } from './protocol.ts';

const NEWS_WAIT_MS = 10_000;

const count = number({ min: 0, whole: true });
const CALL = object({
  tool: choice(...PAGE_TOOLS),
  args: anyObject(),
  approved: optional(anyText),
  pageId: optional(anyText),
  shown: optional(many(object({ workId: anyText, version: anyText }))),
});
const LIST = object({ isFresh: flag() });
const NEWS = object({ since: count, waits: flag() });
const PICTURE = object({
  taskId: anyText,
  index: count,
  isPrevious: optional(flag()),
  isKept: optional(flag()),
});

export function asJson(value: object): Content {
  return { type: 'application/json', body: JSON.stringify(value) };
}

export class Api {
  private readonly news: NewsWatch;
  /** Thousands of records take a while to read, so a tab gets the last list that was made, and then the news. */
  private listing: Promise<Listing>;

  constructor(private readonly site: Site) {
    this.news = new NewsWatch(site.store);
    this.listing = this.list();
  }

  /** Undefined where there is no such thing. It throws for a request of the wrong shape. */
  async answer(path: string, body: unknown, signal: AbortSignal): Promise<Content | undefined> {
    switch (path) {
      case '/api/call':
        return asJson(await answerCall(this.site, CALL.parse(body, ''), signal));
      case '/api/forecast':
        return asJson(await forecastFor(this.site, anyObject().parse(body, ''), signal));
      case '/api/list':
        if (LIST.parse(body, '').isFresh || (await this.isOutdated())) this.listing = this.list();
        return asJson(await this.listing);
      case '/api/news': {
        const { since, waits } = NEWS.parse(body, '');
        return asJson(await this.news.after(since, waits ? NEWS_WAIT_MS : 0, signal));
      }
      case '/api/picture':
        return pictureFor(this.site, PICTURE.parse(body, ''), signal);
      default:
        return undefined;
    }
  }

  /** Whether the news of single tasks cannot bring the last list up to date. */
  private async isOutdated(): Promise<boolean> {
    const { version, outcome } = await this.listing;
    return !!outcome.failure || this.news.hasNewSettings(version);
  }

  private async list(): Promise<Listing> {
    const { version } = this.news;
    const call = callsOf(this.site, new AbortController().signal);
    return { version, project: this.site.project, outcome: await call('get_bridge_task', {}) };
  }
}
