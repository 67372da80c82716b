import { startPage } from '../shared/start-page.js';
import { App } from './app.js';

startPage(<App />);
