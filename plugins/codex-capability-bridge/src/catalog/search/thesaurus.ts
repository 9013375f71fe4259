/**
 * English words of software and office work, in entries ended by ";" or a line break. The words of a plain entry
 * mean much the same. In `a b>c d`, a request that says a or b is likely served by a skill that says c or d.
 */
export const THESAURUS = `
image picture pic photo photograph;illustration artwork drawing>image
portrait wallpaper avatar cartoon watercolor photorealistic mascot sticker>image illustration;png jpg jpeg webp>image
create generate make produce;build scaffold bootstrap;write draft compose author;edit modify change tweak adjust;delete remove erase
convert transform turn;find search locate lookup discover;fetch retrieve pull grab;summarize summary recap digest overview tldr;condense gist>summarize
organize tidy sort declutter;check verify validate confirm;review critique audit inspect;evaluate assess grade score;analyze analysis analytics
fix repair resolve;debug troubleshoot diagnose investigate;bug defect error;broken crash flaky hang>debug failure error fix;fail failure;red>fail
optimize improve tune;slow sluggish lag laggy janky stutter fast faster speed latency>performance optimize profile;ram>memory;shrink smaller>compress size
deploy ship publish release launch;live online hosting>deploy host;setup configure install;settings config configuration preferences;upgrade migrate bump
move port switch>migrate;refactor restructure simplify cleanup;test qa;tdd>test driven;e2e>test browser;ci>pipeline actions checks;pr>pull request
repo repository codebase;docs documentation manual;doc document;readme>documentation;word>docx document;docx>word document;excel xlsx spreadsheet sheet workbook
csv>spreadsheet data;slide deck presentation powerpoint ppt pptx keynote;pitch talk>presentation deck;chart graph plot visualization visualize
diagram flowchart schematic;mermaid uml>diagram;dashboard>metrics;kpi metric;stats statistics;db database;sql>database query;postgres postgresql
mysql sqlite postgres mongodb>database;website site webpage web;homepage>landing page website;ui interface frontend;ux usability;css>style frontend
mockup wireframe prototype;font typography typeface;color colour palette;look aesthetic>style design;animation animate motion;a11y accessibility;i18n localization
app application;iphone ipad>ios;mac macos;phone>mobile;js javascript;ts typescript;k8s kubernetes;docker container;cli terminal shell;api endpoint;sdk library
auth authentication login signin oauth sso;signup>authentication;permission authorization access;secret credential password;security secure
vulnerability exploit cve;hacker attacker injection xss>security vulnerability threat;monitor observability telemetry;outage downtime>incident;exception>error
cron recurring schedule;realtime websocket;parallel concurrent simultaneous;storage bucket;llm>ai model;chatbot bot assistant agent;gpt chatgpt>openai
finetune>train model;rag>retrieval embedding vector;scrape crawl;url link;screenshot>capture screen;video clip movie footage;audio sound recording
voice speech narration voiceover tts;mp3 wav>audio;mp4>video;aloud speak>speech voice;transcribe transcript transcription;subtitle caption;translate translation
email mail inbox;gmail outlook>email;unread>inbox message;reply respond answer response;message chat dm;notify notification alert;sms>text message
calendar schedule agenda;appointment invite availability>calendar meeting;meeting call standup;minutes>meeting notes;task todo;ticket issue;backlog>issue triage
prioritize priority triage urgent;plan roadmap;spec specification requirement prd;brainstorm ideate idea;retro retrospective postmortem;changelog>release notes
wiki>knowledge documentation;article blog post essay;newsletter>email update;proofread polish rewrite;tweet twitter;research study investigate;paper literature publication
cite citation reference;customer client;lead prospect;crm>sales customer;competitor rival competitive;ad advertising campaign;marketing promote;seo>search ranking
pay payment checkout billing;subscription charge refund>payment billing;invoice receipt bill;cost spend expense budget;price pricing;finance financial
stock equity ticker;dcf worth>valuation;revenue profit>earnings financial;shop store ecommerce storefront;contract agreement;resume cv;hire recruit candidate
folder directory;duplicate dedupe;merge combine join;split separate;compare comparison versus diff;teach learn tutorial lesson;gene genome genetic;drug compound medicine
colleague coworker teammate>team;boss manager leadership executive stakeholder;game gameplay;forecast predict projection;template boilerplate starter
`;

export const ENGLISH_FILLERS = `
a about after again all also am an and any anything are as at be because been before being both but by can could did do
does doing don done each else etc even every few for from get gets give go going got had has have he help her here him his how i
if in instead into is it its just keep let like ll m many may me might more most much must my need needs no nor not now of
off on once one only onto or other our out over own please put re really s same she should so some something such sure t take tell than
that the their them then there these they thing things this those through to too under until up us use used user users
uses using ve very via want wants was way we were what when whenever where whether which while who whose why will with without would you your
ask asks asked mention mentions trigger triggers including
`;

/** Words that descriptions put otherwise. A request is read as if it had said all that they stand for. */
export const DEFINITIONS = `
draw paint sketch doodle>generate image;retouch photoshop>edit image;narrate>generate speech;dictate>transcribe audio
make>generate;picture pic>image;film>generate video;proofread>review text;dedupe>remove duplicate;unzip>extract archive
`;

/** Everyday words. Descriptions seldom use them, so their rarity there overstates what they tell. */
export const LIGHT_WORDS = `
make show see look good better best nice new old next last first time second minute hour day week month year today tomorrow
someone everything nothing people know try come back big huge small little lot often always never right wrong turn say said
two three four five six ten set part kind simple quick please already yet still actually able
`;
