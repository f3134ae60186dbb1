//! One call, with everything that the core does around it.

use std::sync::MutexGuard;

use crate::{Message, Output, Result, adapter::Task, session::List};

/// Goes round a list without a division.
#[derive(Clone)]
pub struct Cursor {
    items: List,
    index: usize,
}

impl Cursor {
    pub fn new(items: List) -> Self {
        Self { items, index: 0 }
    }

    pub fn longest(&self) -> usize {
        self.items.iter().map(Vec::len).max().unwrap_or(0)
    }

    pub fn next(&mut self) -> &[u8] {
        let item = &self.items[self.index];
        self.index = if self.index + 1 == self.items.len() { 0 } else { self.index + 1 };
        item
    }
}

/// One thread's share of a job. The alignment keeps two workers out of one cache line.
#[repr(align(128))]
pub struct Worker {
    pub task: Box<dyn Task>,
    pub keys: Cursor,
    pub nonces: Cursor,
    pub inputs: Cursor,
    pub extras: Cursor,
    pub rekey: bool,
    pub padding: bool,
    pub key_bytes: usize,
    /// 0 where the input is not cut up.
    pub chunk: usize,
    pub encodes_later: bool,
    /// Set while the last output exists only as the library's objects.
    pub unencoded: bool,
    pub calls: u64,
    pub output: Output,
    /// The output of one chunk.
    pub piece: Output,
}

impl Worker {
    pub fn last_output(&mut self) -> Result<&[u8]> {
        if self.unencoded {
            self.task.encode(&mut self.output)?;
            self.unencoded = false;
        }
        Ok(self.output.bytes())
    }
}

/// A worker, with the workers that it takes its input and key from.
pub struct Chain<'a> {
    pub worker: MutexGuard<'a, Worker>,
    pub input_from: Option<Box<Chain<'a>>>,
    pub key_from: Option<Box<Chain<'a>>>,
}

impl Chain<'_> {
    #[inline(always)]
    pub fn call(&mut self) -> Result {
        let worker = &mut *self.worker;
        worker.calls += 1;
        let mut message = Message {
            nonce: worker.nonces.next(),
            input: worker.inputs.next(),
            extra: worker.extras.next(),
            padding: worker.padding,
            key_bytes: worker.key_bytes,
        };
        if worker.rekey {
            worker.task.set_key(match &mut self.key_from {
                Some(source) => source.supply()?.get(..worker.key_bytes).ok_or("key_from gave too few bytes")?,
                None => worker.keys.next(),
            })?;
        }
        if let Some(source) = &mut self.input_from {
            message.input = source.supply()?;
        }
        if worker.chunk == 0 {
            worker.task.call(&message, &mut worker.output)?;
            worker.unencoded = worker.encodes_later;
            return Ok(());
        }
        worker.output.cut(0)?;
        message.input.chunks(worker.chunk).try_for_each(|input| {
            worker.task.call(&Message { input, ..message }, &mut worker.piece)?;
            worker.output.append(worker.piece.bytes())
        })
    }

    /// Wipes the last output, so that a call that does nothing cannot pass for the one before.
    pub fn forget(&mut self) {
        self.worker.output.wipe();
        self.worker.piece.wipe();
        self.worker.unencoded = false;
        self.input_from.iter_mut().chain(&mut self.key_from).for_each(|source| source.forget());
    }

    /// Makes a call for the job that this one is a source of.
    #[inline(never)]
    fn supply(&mut self) -> Result<&[u8]> {
        self.call()?;
        self.worker.last_output()
    }
}
