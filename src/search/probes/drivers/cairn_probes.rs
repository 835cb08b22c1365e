// The fork loop and the probes of a Rust program. `batch.rs` describes the formats, and
// `cairn_probes.h` the slips. `SITES` is set after it.

extern "C" {
    fn pread(fd: i32, to: *mut u8, size: usize, at: i64) -> isize;
    fn pwrite(fd: i32, from: *const u8, size: usize, at: i64) -> isize;
    fn lseek(fd: i32, to: i64, whence: i32) -> i64;
    fn mmap(at: usize, size: usize, access: i32, flags: i32, fd: i32, from: i64) -> *mut Trace;
    fn ftruncate(fd: i32, size: i64) -> i32;
    fn mkstemp(name: *mut u8) -> i32;
    fn dup2(from: i32, to: i32) -> i32;
    fn fork() -> i32;
    fn wait4(child: i32, status: *mut i32, options: i32, usage: *mut i64) -> i32;
    fn setitimer(which: i32, timer: *const i64, old: usize) -> i32;
    fn _exit(code: i32) -> !;
}

const SHARED_MEMORY: i32 = if cfg!(target_os = "macos") { 0x1001 } else { 0x21 };
const RSS_UNIT: i64 = if cfg!(target_os = "macos") { 1024 } else { 1 };
const BATCH_FD: i32 = 60;
const PROFILE_TIMER: i32 = 2;
const RECORD_BYTES: i64 = 56;
const SLOT_BYTES: usize = 40;

#[derive(Clone, Copy)]
#[repr(C)]
struct Slot {
    hits: i64,
    trues: i64,
    flags: i64,
    x: i64,
    y: i64,
}

#[repr(C)]
struct Trace {
    steps: i64,
    slots: [Slot; SITES],
}

#[derive(Clone, Copy)]
enum Number {
    Whole(i64),
    Real(f64),
    Other,
}

static mut TRACE: *mut Trace = std::ptr::null_mut();
static mut MAX_STEPS: i64 = 0;
static mut MUTANT_SITE: i64 = 0;
static mut SLIP: i64 = 0;
static mut OPERANDS: [[Number; 2]; SITES] = [[Number::Whole(0); 2]; SITES];

unsafe fn load_input(from: i64, length: i64) {
    static mut BUFFER: [u8; 1 << 16] = [0; 1 << 16];
    let buffer = std::ptr::addr_of_mut!(BUFFER).cast();
    let mut done = 0;
    while done < length {
        let size = pread(BATCH_FD, buffer, (length - done).min(1 << 16) as usize, from + done);
        if size <= 0 || pwrite(0, buffer, size as usize, done) != size {
            _exit(1);
        }
        done += size as i64;
    }
    if ftruncate(0, length) != 0 || lseek(0, 0, 0) != 0 {
        _exit(1);
    }
}

/// Writes the slots that were hit at `at`, clears them, and gives their number.
unsafe fn write_slots(at: i64) -> i64 {
    let slots = &mut (*TRACE).slots;
    let mut used = 0;
    for site in 0..SITES {
        if slots[site].hits != 0 {
            slots[site].flags |= (site as i64) << 32;
            slots[used] = slots[site];
            used += 1;
        }
    }
    pwrite(1, slots.as_ptr().cast(), used * SLOT_BYTES, at);
    TRACE.write_bytes(0, 1);
    used as i64
}

/// Returns only in a child, which goes on with `main`.
pub fn start() {
    unsafe {
        if !TRACE.is_null() {
            return;
        }
        let mut name = *b".cairn-XXXXXX\0";
        let (mut batch, mut run) = ([0i64; 4], [0i64; 3]);
        if dup2(0, BATCH_FD) < 0 || dup2(mkstemp(name.as_mut_ptr()), 0) < 0 {
            _exit(1);
        }
        if pread(BATCH_FD, batch.as_mut_ptr().cast(), 32, 0) != 32 {
            _exit(1);
        }
        MAX_STEPS = batch[1];
        TRACE = mmap(0, std::mem::size_of::<Trace>(), 3, SHARED_MEMORY, -1, 0);
        let (mut from, mut at, mut spent) = (32, 0, 0);
        while spent < batch[2] && at < batch[3] && pread(BATCH_FD, run.as_mut_ptr().cast(), 24, from) == 24 {
            load_input(from + 24, run[0]);
            from += 24 + run[0];
            MUTANT_SITE = run[1];
            SLIP = run[2];
            let output = at + RECORD_BYTES;
            lseek(1, output, 0);
            let child = fork();
            if child == 0 {
                let timer = [0, 0, batch[0] / 1_000_000, batch[0] % 1_000_000];
                setitimer(PROFILE_TIMER, timer.as_ptr(), 0);
                return;
            }
            let (mut status, mut usage) = (0, [0i64; 18]);
            if child < 0 || wait4(child, &mut status, 0, usage.as_mut_ptr()) < 0 {
                _exit(1);
            }
            let end = lseek(1, 0, 2).max(output);
            let cpu = (usage[0] + usage[2]) * 1_000_000 + (usage[1] as i32 + usage[3] as i32) as i64;
            let steps = (*TRACE).steps;
            let used = write_slots(end);
            let record = [0x6e72696163, status as i64, cpu, usage[4] / RSS_UNIT, steps, end - output, used];
            pwrite(1, record.as_ptr().cast(), RECORD_BYTES as usize, at);
            at = end + used * SLOT_BYTES as i64;
            spent += cpu;
        }
        _exit(0);
    }
}

#[inline(always)]
fn step(site: usize) -> &'static mut Slot {
    unsafe {
        let trace = &mut *TRACE;
        trace.steps += 1;
        if trace.steps > MAX_STEPS {
            _exit(0);
        }
        trace.slots[site].hits += 1;
        &mut trace.slots[site]
    }
}

#[inline(always)]
pub fn hit(site: usize) {
    step(site);
}

/// A trait would need the type to be known where the probe stands. Its name asks for nothing.
#[inline(always)]
fn read<T: ?Sized>(value: &T) -> Number {
    let at = value as *const T as *const u8;
    macro_rules! by_name {
        ($($name:literal $type:ty),*) => {
            match std::any::type_name::<T>() {
                $($name => Number::Whole((*at.cast::<$type>() as i128).clamp(i64::MIN as i128, i64::MAX as i128) as i64),
                concat!("&", $name) => Number::Whole(**at.cast::<&$type>() as i64),)*
                "f64" => Number::Real(*at.cast::<f64>()),
                "f32" => Number::Real(*at.cast::<f32>() as f64),
                _ => Number::Other,
            }
        };
    }
    unsafe {
        by_name!("usize" usize, "i64" i64, "u64" u64, "i32" i32, "u32" u32, "u8" u8, "char" u32, "i128" i128,
            "u128" u128, "isize" isize, "i16" i16, "u16" u16, "i8" i8)
    }
}

/// Whole numbers are little-endian.
#[cold]
unsafe fn mutate(at: *mut u8, size: usize, number: Number) {
    let step = if SLIP == 1 { 1 } else { -1 };
    match number {
        Number::Whole(whole) => {
            let whole = if SLIP == 3 { whole as i32 as i128 } else { whole as i128 + step };
            at.copy_from(whole.to_le_bytes().as_ptr(), size);
        }
        Number::Real(real) if size == 8 => {
            *at.cast::<f64>() = if SLIP == 3 { real as f32 as f64 } else { real + step as f64 };
        }
        _ => {}
    }
}

#[inline(always)]
pub fn value<T>(site: usize, mut value: T) -> T {
    unsafe {
        if site as i64 == MUTANT_SITE && !std::any::type_name::<T>().starts_with('&') {
            let number = read(&value);
            mutate((&mut value as *mut T).cast(), std::mem::size_of::<T>(), number);
        }
    }
    see(site, &value);
    value
}

#[inline(always)]
pub fn see<T: ?Sized>(site: usize, value: &T) {
    match read(value) {
        Number::Whole(whole) => see_whole(site, whole, 0),
        Number::Real(real) => {
            let part = real.fract().abs();
            let kinds = [part == 0.0, part < 1e-9, part > 1.0 - 1e-9, part == 0.5];
            let kind = kinds.iter().position(|&holds| holds).unwrap_or(4);
            see_whole(site, real as i64, 1 << (16 + kind));
        }
        Number::Other => {}
    }
}

#[inline(never)]
fn see_whole(site: usize, whole: i64, flags: i64) {
    let slot = step(site);
    if slot.hits == 1 || whole < slot.x {
        slot.x = whole;
    }
    if slot.hits == 1 || whole > slot.y {
        slot.y = whole;
    }
    slot.flags |= flags | if (0..16).contains(&whole) { 1 << whole } else { 0 };
}

#[inline(always)]
pub fn side<T: ?Sized>(site: usize, side: usize, value: &T) -> &T {
    unsafe { OPERANDS[site][side] = read(value) };
    value
}

#[inline(always)]
fn outcome(site: usize, outcome: bool, order: i64) -> bool {
    let outcome = outcome != unsafe { site as i64 == MUTANT_SITE && order == SLIP };
    step(site).trues += outcome as i64;
    outcome
}

#[inline(never)]
pub fn branch(site: usize, holds: bool) -> bool {
    outcome(site, holds, if holds { 1 } else { 3 })
}

#[inline(never)]
pub fn compared(site: usize, holds: bool) -> bool {
    let (x, y, order, is_near) = match unsafe { OPERANDS[site] } {
        [Number::Whole(x), Number::Whole(y)] => (x, y, x.cmp(&y) as i64 + 2, x.abs_diff(y) == 1),
        [Number::Real(x), Number::Real(y)] => {
            let order = x.partial_cmp(&y).map_or(3, |order| order as i64 + 2);
            (x as i64, y as i64, order, (x - y).abs() < 1e-6)
        }
        _ => return branch(site, holds),
    };
    let slot = unsafe { &mut (*TRACE).slots[site] };
    if slot.x == slot.y || (x != y && x.abs_diff(y) < slot.x.abs_diff(slot.y)) {
        slot.x = x;
        slot.y = y;
    }
    slot.flags |= match (order, is_near) {
        (1, false) => 1,
        (1, true) => 2,
        (2, _) => 4,
        (_, true) => 8,
        (_, false) => 16,
    };
    outcome(site, holds, order)
}
