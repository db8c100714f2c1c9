import * as M from '@mui/material';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

function App() {
  const [state, setState] = useState({ name: '', size: '', agree: false, alerts: true, pay: 'card', volume: 30 });
  const [open, setOpen] = useState();
  const [tab, setTab] = useState(0);
  const set = (key, value) => setState((old) => ({ ...old, [key]: value }));
  const text = (key) => ({ value: state[key], onChange: ({ target }) => set(key, target.value) });
  const flag = (key) => ({ checked: state[key], onChange: ({ target }) => set(key, target.checked) });
  const close = () => setOpen(undefined);
  return (
    <M.Stack spacing={1}>
      <output>{JSON.stringify(state)}</output>
      <M.TextField label="Name" required helperText="As on your passport" {...text('name')} />
      <M.TextField label="Account" value="A-1" slotProps={{ input: { readOnly: true } }} />
      <M.TextField label="Notes" multiline {...text('notes')} />
      <M.TextField label="Size" select {...text('size')}>
        <M.MenuItem value="s">Small</M.MenuItem>
        <M.MenuItem value="l">Large</M.MenuItem>
      </M.TextField>
      <M.NativeSelect inputProps={{ 'aria-label': 'Unit' }} {...text('unit')}>
        <option value="kg">Kilos</option>
        <option value="lb">Pounds</option>
      </M.NativeSelect>
      <M.Autocomplete
        options={['Bergen', 'Berlin', 'Oslo']}
        onChange={(_, town) => set('town', town)}
        renderInput={(given) => <M.TextField {...given} label="Town" />}
      />
      <M.FormControlLabel label="Agree" control={<M.Checkbox {...flag('agree')} />} />
      <M.FormControlLabel label="Alerts" control={<M.Switch {...flag('alerts')} />} />
      <M.RadioGroup aria-label="Payment" row {...text('pay')}>
        <M.FormControlLabel value="card" label="Card" control={<M.Radio />} />
        <M.FormControlLabel value="cash" label="Cash" control={<M.Radio />} />
      </M.RadioGroup>
      <M.Slider aria-label="Volume" {...text('volume')} />
      <M.Rating onChange={(_, stars) => set('stars', stars)} max={3} />
      <M.Tabs value={tab} onChange={(_, next) => setTab(next)}>
        <M.Tab label="Open" />
        <M.Tab label="Closed" />
      </M.Tabs>
      <M.Accordion>
        <M.AccordionSummary>Terms</M.AccordionSummary>
        <M.AccordionDetails>No refunds</M.AccordionDetails>
      </M.Accordion>
      <M.Chip label="Urgent" onDelete={() => set('chip', 'deleted')} />
      <M.Button onClick={({ currentTarget }) => setOpen(currentTarget)}>More</M.Button>
      <M.Menu open={open instanceof Element} anchorEl={open instanceof Element ? open : null} onClose={close}>
        <M.MenuItem disabled>Archive</M.MenuItem>
        <M.MenuItem onClick={() => setOpen('dialog')}>Delete</M.MenuItem>
      </M.Menu>
      <M.Dialog open={open === 'dialog'} onClose={close}>
        <M.DialogTitle>Delete it?</M.DialogTitle>
        <M.Button onClick={() => setOpen('toast')}>Yes</M.Button>
      </M.Dialog>
      <M.Snackbar open={open === 'toast'} message="Deleted" />
    </M.Stack>
  );
}

createRoot(document.body.appendChild(document.createElement('div'))).render(<App />);
