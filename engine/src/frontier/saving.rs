//! A count's pass as blocks of words, for a checkpoint.
//!
//! The blocks are the order, the plan's fingerprint, the ticks so far and the total; and then a head and
//! rows for each layer, from the earliest step on. Keys mean nothing under another plan, so a change to
//! [`Plan`](super::Plan) that moves a bit needs a migration here.

use std::borrow::Cow;
use std::sync::Arc;

use super::forward::{ForwardPass, Pending};
use super::layer::{Layer, Portion};
use super::replanner::{Pass, Replanner, Running};
use super::row::{RowShape, number};
use crate::checkpoint::{Block, Blocks};
use crate::problem::{ItemId, Matrix};

/// What stands in a head for the number of children, unless the layer is still being made.
const MADE: u64 = u64::MAX;

impl Replanner {
    /// None if no count is under way.
    pub(crate) fn save(&self) -> Option<Vec<Block<'_>>> {
        let (pass, running) = (self.counting()?, self.running.as_ref()?);
        let order = self.planner.candidates[running.candidate].order.iter().map(|it| it.0.into());
        let start = [
            order.collect(),
            pass.plan.fingerprint(),
            vec![running.spent],
            pass.total.to_u64_digits(),
        ];
        let mut blocks = Vec::from(start.map(Cow::Owned));
        for Pending { step, layer, todo, rows, compression } in &pass.stack {
            add_layer(
                &mut blocks,
                layer,
                todo,
                [*step as u64, *rows as u64, compression.to_bits(), MADE],
            );
        }
        if let Some(next) = &pass.next {
            add_layer(&mut blocks, &next.layer, &next.layer.whole(), [0, 0, 0, next.children]);
        }
        Some(blocks)
    }

    /// Goes on from what a new replanner of the same matrix has saved. None if it does not fit.
    pub(crate) fn resume(&mut self, matrix: &Matrix, mut blocks: Blocks) -> Option<()> {
        let item =
            |number: u64| Some(ItemId(number.try_into().ok()?)).filter(|&it| matrix.is_primary(it));
        let order: Vec<ItemId> = blocks.next()?.into_iter().map(item).collect::<Option<_>>()?;
        self.planner.add(order);
        let plan = Arc::clone(&self.planner.candidates.first()?.plan);
        (blocks.next()? == plan.fingerprint()).then_some(())?;
        let (spent, mut pass) =
            (*blocks.next()?.first()?, ForwardPass::new(plan, self.planner.resources));
        pass.total = number(&blocks.next()?);
        pass.expander.resources.allowance.measure();
        let shape = pass.stack.pop()?.layer.shape;
        while let Some(head) = blocks.next() {
            pass.take_layer(shape, head.try_into().ok()?, &mut blocks)?;
        }
        pass.stack.last()?;
        self.running = Some(Running { pass: Pass::Counting(pass), candidate: 0, spent });
        // However short the runs are, most of each must go to the pass.
        self.plan_for(0);
        Some(())
    }
}

fn add_layer<'a>(blocks: &mut Vec<Block<'a>>, layer: &'a Layer, rows: &Portion, rest: [u64; 4]) {
    let form = [layer.shape.limbs as u64, i64::from(layer.spare_bits) as u64, rows.len() as u64];
    blocks.push([&form[..], &rest].concat().into());
    blocks.extend(rows.iter().enumerate().map(|(bucket, rows)| layer.rows(bucket, rows).into()));
}

impl ForwardPass {
    fn take_layer(&mut self, shape: RowShape, head: [u64; 7], blocks: &mut Blocks) -> Option<()> {
        let [limbs, spare_bits, buckets, step, rows, compression, children] = head;
        let shape = RowShape { limbs: limbs as usize, ..shape };
        let saved = (0..buckets).map(|_| blocks.next().filter(|it| it.len() % shape.stride() == 0));
        let saved: Vec<Vec<u64>> = saved.collect::<Option<_>>()?;
        if children != MADE {
            let top = self.stack.last_mut().filter(|top| top.layer.shape.limbs == shape.limbs)?;
            let room = self.expander.room(self.held + top.layer.bytes());
            let mut next =
                self.expander.begin(&self.plan, top.step, &mut top.layer, top.rows, room);
            // The sums have been allowed for, when all the parents were there.
            (next.layer.shape.limbs == shape.limbs).then_some(())?;
            (next.layer.spare_bits, next.children) = (spare_bits as i32, children);
            saved.into_iter().for_each(|rows| next.layer.merge(&rows));
            self.next = Some(next);
            return Some(());
        }
        let mut layer = Layer::empty(shape, saved.len());
        layer.buckets.iter_mut().zip(saved).for_each(|(bucket, rows)| bucket.rows = rows);
        layer.spare_bits = spare_bits as i32;
        self.held += self.stack.last().map_or(0, |top| top.layer.bytes());
        let pending = Pending::new(step as usize, layer, f64::from_bits(compression));
        (pending.step < self.plan.len())
            .then(|| self.stack.push(Pending { rows: rows as usize, ..pending }))
    }
}
