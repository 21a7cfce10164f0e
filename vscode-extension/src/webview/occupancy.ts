// Draws how many waves fit on a SIMD, and how many each resource would allow.
import type { Occupancy, Resource } from '../protocol';
import { button, element, section } from './dom';
import type { KernelState, Send } from './messages';

export function drawOccupancy({ kernel, binary }: KernelState, send: Send): HTMLElement {
  const { occupancy, processor } = kernel;
  if (occupancy) {
    const { wavesPerSimd, maxWaves, limitedBy, nextStep, caveat, resources } = occupancy;
    return section(
      'Occupancy',
      wavesPerSimd >= maxWaves ? 'at the hardware limit' : `limited by ${limitedBy}`,
      element(
        'p',
        'waves',
        element('strong', '', String(wavesPerSimd)),
        ` of ${maxWaves} waves per SIMD`,
      ),
      element(
        'div',
        'resources',
        ...resources.map((resource) => drawResource(resource, occupancy)),
      ),
      nextStep && element('p', 'next-step', `Next step: ${nextStep}.`),
      caveat && element('p', 'dim', `This ${caveat}. The setting amdhsa.lds gives its size.`),
    );
  }
  if (processor !== null) {
    return section(
      'Occupancy',
      'unknown',
      element('p', 'dim', `A figure of this kernel, or of ${processor}, is not known.`),
    );
  }
  const choose = () => {
    send({ type: 'setProcessor' });
  };
  return section(
    'Occupancy',
    'unknown',
    element('p', 'dim', 'Occupancy depends on the processor, and nothing names one.'),
    !binary && button('set-processor', 'action', choose, 'Set Processor…'),
  );
}

function drawResource(resource: Resource, occupancy: Occupancy): HTMLElement {
  const { name, used, allocated, unit, waves } = resource;
  const { maxWaves, wavesPerSimd } = occupancy;
  const allowed = Math.min(waves, maxWaves);
  const cells = Array.from({ length: maxWaves }, (_, wave) =>
    element('span', wave < allowed ? 'full' : ''),
  );
  const meter = element('div', 'meter', ...cells);
  meter.role = 'meter';
  meter.ariaLabel = `Waves that ${name} would allow`;
  meter.ariaValueMax = String(maxWaves);
  meter.ariaValueNow = String(allowed);

  const declared = unit === 'registers' ? 'declared' : unit;
  const detail =
    allocated === null || allocated === used
      ? unit
      : `${declared}, ${allocated.toLocaleString('en')} allocated`;
  const limits = allowed < maxWaves && allowed <= wavesPerSimd;
  return element(
    'div',
    limits ? 'resource limiting' : 'resource',
    element('span', 'title', name),
    element('span', 'number', used.toLocaleString('en')),
    element('span', 'dim', detail),
    meter,
    element('span', 'number', String(allowed)),
  );
}
