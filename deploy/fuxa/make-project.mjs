import { browserScript, scriptOf } from '../screen/sources.mjs';

const WIDTH = 1280;
const HEIGHT = 720;
const TAG = 't_midwatch_view';

const listen = `${scriptOf('state.mjs')}
${scriptOf('../fuxa/listen.mjs')}
const held = (globalThis.midwatch ??= { state: new ScreenState() });
await stayConnected((name) => require.main.require(name), held, TOPICS);
await $setTag('${TAG}', JSON.stringify(held.state.view(Date.now())));
`;

const acknowledge = `const { state, client } = globalThis.midwatch;
const command = state.acknowledge(JSON.parse(request), Date.now());
if (command) client.publish(command.topic, command.payload, { qos: 1 });
`;

const mount = browserScript({
  product: 'FUXA',
  host: 'host',
  acknowledge: "(request) => $runServerScript('midwatchAcknowledge', JSON.stringify(request))",
});

// FUXA pushes a tag only to a view that shows it, so a hidden value carries it to the script.
const draw = `const host = document.getElementById('midwatch-screen');
if (!host || host.shadowRoot) return;
${mount}
const carrier = document.getElementById('VAL_midwatch_text');
const read = () => carrier.textContent.startsWith('{') && show(JSON.parse(carrier.textContent));
new MutationObserver(read).observe(carrier, { childList: true });
`;

const svgcontent = `<svg width="${WIDTH}" height="${HEIGHT}" xmlns="http://www.w3.org/2000/svg">
<g>
<title>Layer 1</title>
<g id="VAL_midwatch" type="svg-ext-value" display="none"><text id="VAL_midwatch_text" x="0" y="0">-</text></g>
<foreignObject id="svg_midwatch" x="12" y="12" width="${WIDTH - 24}" height="${HEIGHT - 24}">
<div xmlns="http://www.w3.org/1999/xhtml" id="midwatch-screen" style="height:100%;overflow:auto">Unknown: the Midwatch screen has not started</div>
</foreignObject>
</g>
</svg>`;

const script = (name, mode, code, more) => ({
  id: `s_${name}`,
  name,
  mode,
  code,
  sync: false,
  parameters: [],
  ...more,
});
const everySecond = { scheduling: { mode: 'interval', interval: 1 } };
const server = { id: '0', name: 'FUXA', type: 'FuxaServer', property: {} };

export const project = {
  version: '1.01',
  name: 'Midwatch',
  server,
  devices: {
    0: {
      ...server,
      enabled: true,
      polling: 500,
      tags: { [TAG]: { id: TAG, name: 'Midwatch view', type: 'string', daq: { enabled: false } } },
    },
    d_midwatch: {
      id: 'd_midwatch',
      name: 'Midwatch broker',
      type: 'MQTTclient',
      enabled: false,
      polling: 1000,
      property: { address: 'mqtt://127.0.0.1:1883' },
      tags: {},
    },
  },
  hmi: {
    layout: { start: 'v_midwatch', hidenavigation: true, navigation: { mode: 'void', items: [] }, header: {} },
    views: [
      {
        id: 'v_midwatch',
        name: 'Midwatch',
        type: 'svg',
        profile: { width: WIDTH, height: HEIGHT, bkcolor: '#f3f4f6ff', margin: 0 },
        items: {
          VAL_midwatch: {
            id: 'VAL_midwatch',
            type: 'svg-ext-value',
            name: 'Midwatch view',
            label: 'Value',
            property: { variableId: TAG, events: [], actions: [] },
          },
        },
        variables: {},
        svgcontent,
      },
    ],
  },
  scripts: [
    script('midwatchListen', 'SERVER', listen, everySecond),
    script('midwatchAcknowledge', 'SERVER', acknowledge, { parameters: [{ name: 'request', type: 'value' }] }),
    script('midwatchDraw', 'CLIENT', draw, everySecond),
  ],
};
