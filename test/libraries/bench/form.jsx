// The benchmark's form. It saves React's state, so a value that React did not hear of is missing from the result.
import { useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

function Form({ labels }) {
  const [values, setValues] = useState(labels.map(() => ''));
  const [status, setStatus] = useState('Nothing yet');
  function save(event) {
    event.preventDefault();
    setStatus(`Saved ${values.join('/')}`);
  }
  return (
    <form onSubmit={save}>
      <p id="status" role="status">
        {status}
      </p>
      {labels.map((label, at) => (
        <p key={label}>
          <label>
            {label} <input value={values[at]} onChange={({ target }) => setValues(values.with(at, target.value))} />
          </label>
        </p>
      ))}
      <button type="submit">Save</button>
    </form>
  );
}

const root = document.getElementById('root');
flushSync(() => createRoot(root).render(<Form labels={root.dataset.fields.split(',')} />));
