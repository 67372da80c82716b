import { browserScript, scriptOf } from '../screen/sources.mjs';
import { TOPICS } from '../screen/state.mjs';

const onMessage = `const state = context.get('state');
const nowMs = Date.now();
if (msg.topic === 'acknowledge') return [null, state.acknowledge(msg.payload, nowMs) ?? null];
if (msg.topic === 'tick') return [{ payload: state.view(nowMs) }, null];
if (msg.status) state.setConnected(msg.status.fill === 'green');
else state.hear(msg.topic, msg.payload, msg.retain, nowMs);
return null;
`;

const mount = browserScript({
  product: 'Node-RED',
  host: 'this.$refs.host',
  acknowledge: '(payload) => this.send({ payload })',
});

const template = `<template><div ref="host"></div></template>
<script>
export default {
mounted() {
${mount}
this.$watch('msg.payload', (view) => view?.tiles && show(view));
},
};
</script>
`;

const broker = 'midwatch-broker';
const node = (id, type, name, x, y, settings) => ({
  id: `midwatch-${id}`,
  type,
  z: 'midwatch',
  name,
  x,
  y,
  ...settings,
});
const toState = { wires: [['midwatch-state']] };

const inputs = TOPICS.map((topic, index) => {
  const kind = topic.split('/').at(-1);
  return node(kind, 'mqtt in', kind, 140, 60 + 50 * index, {
    topic,
    qos: '1',
    datatype: 'utf8',
    broker,
    inputs: 0,
    ...toState,
  });
});

export const flow = [
  {
    id: 'midwatch',
    type: 'tab',
    label: 'Midwatch',
    info: "A supervisor's screen. Set the broker's address and login.",
  },
  {
    id: broker,
    type: 'mqtt-broker',
    name: 'Midwatch broker',
    broker: '127.0.0.1',
    port: '1883',
    autoConnect: true,
    protocolVersion: '4',
    keepalive: '20',
    cleansession: true,
  },
  {
    id: 'midwatch-ui',
    type: 'ui-base',
    name: 'Midwatch',
    path: '/dashboard',
    headerContent: 'page',
    navigationStyle: 'default',
    titleBarStyle: 'default',
  },
  {
    id: 'midwatch-theme',
    type: 'ui-theme',
    name: 'Midwatch',
    colors: { surface: '#dde1e6', primary: '#4a525c', bgPage: '#f3f4f6', groupBg: '#f3f4f6', groupOutline: '#f3f4f6' },
    sizes: { density: 'default', pagePadding: '0px', groupGap: '0px', groupBorderRadius: '0px', widgetGap: '0px' },
  },
  {
    id: 'midwatch-page',
    type: 'ui-page',
    name: 'Midwatch',
    ui: 'midwatch-ui',
    path: '/midwatch',
    layout: 'grid',
    theme: 'midwatch-theme',
    order: 1,
    visible: true,
    disabled: false,
  },
  {
    id: 'midwatch-group',
    type: 'ui-group',
    name: 'Consoles',
    page: 'midwatch-page',
    width: 12,
    height: 1,
    order: 1,
    showTitle: false,
    visible: true,
    disabled: false,
  },
  ...inputs,
  node('link', 'status', 'Broker link', 140, 310, { scope: [inputs[0].id], ...toState }),
  node('tick', 'inject', 'Every second', 140, 360, {
    props: [{ p: 'topic', vt: 'str' }],
    topic: 'tick',
    repeat: '1',
    ...toState,
  }),
  node('state', 'function', 'Current or unknown', 400, 210, {
    initialize: `${scriptOf('state.mjs')}\ncontext.set('state', new ScreenState());\n`,
    func: onMessage,
    outputs: 2,
    wires: [['midwatch-screen'], ['midwatch-command']],
  }),
  node('screen', 'ui-template', 'Screen', 640, 130, {
    group: 'midwatch-group',
    order: 1,
    width: 0,
    height: 0,
    format: template,
    templateScope: 'local',
    passthru: false,
    wires: [['midwatch-request']],
  }),
  // The topic is set here, so that nothing from a browser can pass for an estimate.
  node('request', 'change', 'From the browser', 400, 60, {
    rules: [{ t: 'set', p: 'topic', pt: 'msg', to: 'acknowledge', tot: 'str' }],
    ...toState,
  }),
  node('command', 'mqtt out', 'Acknowledge', 640, 260, { topic: '', qos: '1', retain: 'false', broker, wires: [] }),
];
