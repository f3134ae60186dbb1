//! Binds an operation and its lists into a job.

use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use crate::{
    Failure, Operation, Output, Result,
    protocol::Request,
    session::Session,
    worker::{Chain, Cursor, Worker},
};

const MOST_THREADS: usize = 4096;
/// Holds padding, a tag or a digest, and keeps two workers' buffers out of one cache line.
const SPARE_ROOM: usize = 256;

pub struct Job {
    workers: Vec<Mutex<Worker>>,
    input_from: Option<Arc<Job>>,
    key_from: Option<Arc<Job>>,
    /// The size of each worker's output buffer.
    room: usize,
    pub reuses_key: bool,
}

pub fn open(session: &Session, request: &Request) -> Result<Job> {
    let (lists, sources) = (["keys", "nonces", "inputs", "extras"], ["input_from", "key_from"]);
    let options = ["job", "algorithm", "op", "setup", "padding", "bytes", "threads", "chunk"];
    request.allow(&[&lists[..], &sources, &options].concat())?;
    let threads = request.size_or("threads", 1, 1)?;
    if threads > MOST_THREADS {
        return Err(format!("threads must be at most {MOST_THREADS}").into());
    }
    let [keys, nonces, inputs, extras] = lists.map(|field| cursor(session, request, field));
    let (keys, nonces, inputs, extras) = (keys?, nonces?, inputs?, extras?);
    let [input_from, key_from] = sources.map(|field| source(session, request, field, threads));
    let (input_from, key_from) = (input_from?, key_from?);
    let rekey = request.choice("setup", &["once", "each"])? == "each" || key_from.is_some();
    let padding = request.choice("padding", &["1", "0"])? == "1";
    let (key_bytes, chunk) = (request.size_or("bytes", 0, 0)?, request.size_or("chunk", 1, 0)?);
    let operation = find(session, request.name("algorithm")?, request.name("op")?)?;

    let longest_input = input_from.as_ref().map_or_else(|| inputs.longest(), |source| source.room);
    let room = key_bytes.saturating_add(SPARE_ROOM + if operation.bulk { longest_input } else { 0 });
    let worker = |_| {
        let mut task = (operation.make)();
        if !rekey {
            task.set_key(keys.clone().next())?;
        }
        Ok(Mutex::new(Worker {
            task,
            keys: keys.clone(),
            nonces: nonces.clone(),
            inputs: inputs.clone(),
            extras: extras.clone(),
            rekey,
            padding,
            key_bytes,
            chunk,
            encodes_later: operation.encodes_later,
            unencoded: false,
            calls: 0,
            output: Output::with_room(room)?,
            piece: Output::default(),
        }))
    };
    let workers = (0..threads).map(worker).collect::<Result<_>>()?;
    Ok(Job { workers, input_from, key_from, room, reuses_key: !operation.rekeys })
}

fn find<'a>(session: &'a Session, id: &str, name: &str) -> Result<&'a Operation> {
    let mut operations = session.library.algorithms.get(id).into_iter().flat_map(|algorithm| &algorithm.operations);
    match operations.find(|(offered, _)| *offered == name) {
        Some((_, operation)) => Ok(operation),
        None => Err(Failure::Unsupported(format!("the library does not offer {name} with {id}"))),
    }
}

fn cursor(session: &Session, request: &Request, field: &str) -> Result<Cursor> {
    Ok(Cursor::new(match request.text(field) {
        Some(name) => session.list(name)?.clone(),
        None => Arc::new(vec![Vec::new()]),
    }))
}

fn source(session: &Session, request: &Request, field: &str, threads: usize) -> Result<Option<Arc<Job>>> {
    let Some(name) = request.text(field) else { return Ok(None) };
    let source = session.job(name)?;
    if source.threads() != threads {
        return Err(format!("the {field} job has {} threads, not {threads}", source.threads()).into());
    }
    Ok(Some(source.clone()))
}

impl Job {
    pub fn threads(&self) -> usize {
        self.workers.len()
    }

    pub fn worker(&self, index: usize) -> Result<MutexGuard<'_, Worker>> {
        match self.workers[index].try_lock() {
            Ok(worker) => Ok(worker),
            // The run that panicked has already been answered with an error.
            Err(TryLockError::Poisoned(worker)) => Ok(worker.into_inner()),
            Err(TryLockError::WouldBlock) => Err("a source job serves one job only".into()),
        }
    }

    /// Locks a worker and those of its sources, once for a whole run.
    pub fn chain(&self, index: usize) -> Result<Chain<'_>> {
        let [input_from, key_from] = [&self.input_from, &self.key_from]
            .map(|source| source.as_ref().map(|source| source.chain(index).map(Box::new)).transpose());
        Ok(Chain { worker: self.worker(index)?, input_from: input_from?, key_from: key_from? })
    }
}
