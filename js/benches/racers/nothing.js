// An empty submit, whose time is part of every other.

export const open = (adapter, device) => ({ byteLength }) => {
  const buffer = device.createBuffer({ size: byteLength, usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST });
  return { submit: () => device.queue.submit([]), buffers: () => ({ input: buffer, output: buffer }) };
};
