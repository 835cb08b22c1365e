// Reads a function's arguments and prints its result, in the plain form or as JSON.
// This is the body of a module in the solution's own crate, not a part of cairn's.

use std::cell::RefCell;
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::io::FromRawFd;
use std::rc::Rc;

use crate::{ListNode, TreeNode};

/// Imported with a glob, so that a solution's own definitions and imports win.
pub mod site {
    pub use std::cell::RefCell;
    pub use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
    pub use std::rc::Rc;

    pub struct Solution;

    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct ListNode {
        pub val: i32,
        pub next: Option<Box<ListNode>>,
    }

    impl ListNode {
        pub fn new(val: i32) -> Self {
            Self { val, next: None }
        }
    }

    #[derive(Debug, PartialEq, Eq)]
    pub struct TreeNode {
        pub val: i32,
        pub left: Option<Rc<RefCell<TreeNode>>>,
        pub right: Option<Rc<RefCell<TreeNode>>>,
    }

    impl TreeNode {
        pub fn new(val: i32) -> Self {
            Self { val, left: None, right: None }
        }
    }
}

extern "C" {
    fn dup(file: i32) -> i32;
    fn dup2(from: i32, to: i32) -> i32;
}

const ESCAPES: [(char, char); 7] =
    [('"', '"'), ('\\', '\\'), ('b', '\x08'), ('f', '\x0c'), ('n', '\n'), ('r', '\r'), ('t', '\t')];

/// A size is a length, -1 if it comes with the array, or -2 - k if it is parameter k.
pub struct Io {
    rest: &'static str,
    json: bool,
    last_word: &'static str,
    earlier: Vec<usize>,
    output: String,
    results: File,
}

impl Io {
    pub fn start(index: i32, opener: u8) -> Self {
        let mut input = String::new();
        std::io::stdin().read_to_string(&mut input).expect("the input is not UTF-8");
        let rest: &'static str = Box::leak(input.into_boxed_str());
        let word = rest.split_ascii_whitespace().nth(index.max(0) as usize).unwrap_or(" ");
        let json = if index < 0 { opener == 1 } else { word.as_bytes()[0] == opener };
        let results = unsafe { File::from_raw_fd(dup(1)) };
        unsafe { dup2(2, 1) };
        Self { rest, json, last_word: "", earlier: Vec::new(), output: String::new(), results }
    }

    pub fn size(&mut self) {
        let size = if self.json { 0 } else { self.word().parse().unwrap_or(0) };
        self.earlier.push(size);
    }

    pub fn argument<T: Value>(&mut self, sizes: &[i32]) -> T {
        let value = T::read(self, sizes);
        self.earlier.push(self.last_word.parse().unwrap_or(0));
        value
    }

    pub fn finish<T: Value>(mut self, value: &T, sizes: &[i32]) -> ! {
        value.write(&mut self, sizes);
        self.exit()
    }

    /// For a class: reads the names of the calls, and stops at the arguments of the first.
    pub fn start_calls(&mut self) -> Vec<String> {
        let calls = Vec::read(self, &[-1]);
        self.pass_two_brackets('[');
        calls
    }

    pub fn next_call(&mut self) {
        self.pass_two_brackets(',');
    }

    pub fn no_result(&mut self) {
        self.output += "null";
    }

    pub fn finish_calls(mut self) -> ! {
        self.output.push(']');
        self.exit()
    }

    fn pass_two_brackets(&mut self, printed: char) {
        for _ in 0..2 {
            self.skip();
            self.next();
        }
        self.output.push(printed);
    }

    fn exit(mut self) -> ! {
        self.output.push('\n');
        let written = self.results.write_all(self.output.as_bytes());
        std::process::exit(written.is_err() as i32)
    }

    fn skip(&mut self) {
        let json = self.json;
        self.rest = self.rest.trim_start_matches(|c| c <= ' ' || json && c == ',');
    }

    fn next(&mut self) -> char {
        let next = self.rest.chars().next().expect("the input ends too soon");
        self.rest = &self.rest[next.len_utf8()..];
        next
    }

    fn word(&mut self) -> &'static str {
        self.skip();
        let end = self.rest.bytes().position(|c| c <= b' ' || self.json && (c == b',' || c == b']'));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        self.last_word = word;
        word
    }

    fn read_array(&mut self, size: i32, mut item: impl FnMut(&mut Self)) {
        if !self.json {
            let length = match size {
                -1 => self.word().parse().expect("the input lacks a length"),
                _ if size >= 0 => size as usize,
                _ => self.earlier[(-2 - size) as usize],
            };
            return (0..length).for_each(|_| item(self));
        }
        self.skip();
        self.next();
        self.skip();
        while !self.rest.starts_with(']') {
            item(self);
            self.skip();
        }
        self.next();
    }

    fn write_array(&mut self, size: i32, length: usize, gap: &str, item: impl Fn(&mut Self, usize)) {
        if self.json {
            self.output.push('[');
        } else if size == -1 {
            self.output += &format!("{}\n", length);
        }
        for index in 0..length {
            self.output += if index == 0 { "" } else if self.json { "," } else { gap };
            item(self, index);
        }
        self.output += if self.json { "]" } else { "" };
    }
}

pub trait Value: Sized {
    /// What stands between two of them in the plain form.
    const GAP: &'static str = "\n";
    fn read(io: &mut Io, sizes: &[i32]) -> Self;
    fn write(&self, io: &mut Io, sizes: &[i32]);
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Value for $number {
            const GAP: &'static str = " ";
            fn read(io: &mut Io, _: &[i32]) -> Self {
                io.word().parse().expect("a number in the input does not fit the parameter's type")
            }
            fn write(&self, io: &mut Io, _: &[i32]) {
                // Integers ignore the precision.
                io.output += &format!("{:.*}", if io.json { 5 } else { 9 }, self);
            }
        }
    )*};
}
numbers!(i32 i64 u32 u64 usize f64);

impl Value for bool {
    const GAP: &'static str = " ";
    fn read(io: &mut Io, _: &[i32]) -> Self {
        matches!(io.word(), "true" | "1")
    }
    fn write(&self, io: &mut Io, _: &[i32]) {
        io.output += if *self { "true" } else { "false" };
    }
}

impl Value for char {
    const GAP: &'static str = "";
    fn read(io: &mut Io, sizes: &[i32]) -> Self {
        io.skip();
        if io.json { String::read(io, sizes).remove(0) } else { io.next() }
    }
    fn write(&self, io: &mut Io, sizes: &[i32]) {
        self.to_string().write(io, sizes)
    }
}

impl Value for String {
    fn read(io: &mut Io, _: &[i32]) -> Self {
        if !io.json {
            return io.word().into();
        }
        io.skip();
        io.next();
        let mut units = Vec::new();
        loop {
            let c = match io.next() {
                '"' => return String::from_utf16_lossy(&units),
                '\\' if io.rest.starts_with('u') => {
                    units.push(u16::from_str_radix(&io.rest[1..5], 16).expect("a bad escape"));
                    io.rest = &io.rest[5..];
                    continue;
                }
                '\\' => {
                    let letter = io.next();
                    ESCAPES.iter().find(|pair| pair.0 == letter).map_or(letter, |pair| pair.1)
                }
                c => c,
            };
            units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
        }
    }

    fn write(&self, io: &mut Io, _: &[i32]) {
        if !io.json {
            return io.output.push_str(self);
        }
        io.output.push('"');
        for c in self.chars() {
            match ESCAPES.iter().find(|pair| pair.1 == c) {
                Some(pair) => io.output += &format!("\\{}", pair.0),
                None if c < ' ' => io.output += &format!("\\u{:04x}", c as u32),
                None => io.output.push(c),
            }
        }
        io.output.push('"');
    }
}

impl<T: Value> Value for Vec<T> {
    fn read(io: &mut Io, sizes: &[i32]) -> Self {
        let mut items = Vec::new();
        io.read_array(sizes[0], |io| items.push(T::read(io, &sizes[1..])));
        items
    }
    fn write(&self, io: &mut Io, sizes: &[i32]) {
        io.write_array(sizes[0], self.len(), T::GAP, |io, index| self[index].write(io, &sizes[1..]))
    }
}

impl Value for Option<Box<ListNode>> {
    fn read(io: &mut Io, _: &[i32]) -> Self {
        Vec::read(io, &[-1]).into_iter().rev().fold(None, |next, val| Some(Box::new(ListNode { val, next })))
    }
    fn write(&self, io: &mut Io, _: &[i32]) {
        let nodes = std::iter::successors(self.as_ref(), |node| node.next.as_ref());
        nodes.map(|node| node.val).collect::<Vec<_>>().write(io, &[-1])
    }
}

impl Value for Option<Rc<RefCell<TreeNode>>> {
    fn read(io: &mut Io, _: &[i32]) -> Self {
        let mut nodes: Vec<Rc<RefCell<TreeNode>>> = Vec::new();
        let mut position = 0;
        io.read_array(-1, |io| {
            if let (Ok(val), true) = (io.word().parse(), position <= 2 * nodes.len()) {
                let node = Rc::new(RefCell::new(TreeNode { val, left: None, right: None }));
                if position > 0 {
                    let parent = &mut *nodes[(position - 1) / 2].borrow_mut();
                    *(if position % 2 == 1 { &mut parent.left } else { &mut parent.right }) = Some(node.clone());
                }
                nodes.push(node);
            }
            position += 1;
        });
        nodes.first().cloned()
    }

    fn write(&self, io: &mut Io, _: &[i32]) {
        let (mut order, mut index) = (vec![self.clone()], 0);
        while let Some(node) = order.get(index).cloned() {
            if let Some(node) = node {
                order.push(node.borrow().left.clone());
                order.push(node.borrow().right.clone());
            }
            index += 1;
        }
        let length = order.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        io.write_array(-1, length, " ", |io, index| match &order[index] {
            Some(node) => node.borrow().val.write(io, &[]),
            None => io.output += "null",
        })
    }
}
