// What every proof is written with.
//
// A proof is a module `proof` whose inputs may do anything in any cycle. It shapes them into what
// the block's neighbours may do, so it needs no `assume`. These macros are defined before it:
//   `PARAMETERS  the block's parameters, and the design's settings, as a parameter list
//   `BLOCK       the block's module, with its parameters
//   `CLOCKING    its clock and reset, connected to clk and rst
//   `IS_<word>   for the kind of block, and for the design's switching and arbiter
//   `SERVES_CIRCUITS, `SERVES_PACKETS  1 or 0: whether an arbiter is in circuit switches, and in routers

// Reset lasts for one cycle. The block's registers begin in any state, so that stands for a reset
// in mid-traffic too.
module reset (input wire clk, output reg rst = 1'b1);
  always @(posedge clk) rst <= 1'b0;
endmodule

// The condition is true in every cycle after reset, in every run.
module holds #(parameter TEXT = "") (input wire clk, rst, condition);
  (* keep, holds = TEXT *) wire broken = !rst && !condition;
endmodule

// A cover property. It rules out a vacuous proof, which holds only because nothing moves.
module happens #(parameter TEXT = "") (input wire clk, rst, condition);
  (* keep, happens = TEXT *) wire seen = !rst && condition;
endmodule

// States in the report an assumption that the proof's stimulus obeys. It adds no logic.
module given #(parameter TEXT = "") (input wire clk);
  (* keep, given = TEXT *) wire stated = clk;
endmodule

// The value of the cycle before; zero at first.
module past #(parameter WIDTH = 1) (
  input wire clk, rst, input wire [WIDTH-1:0] now, output reg [WIDTH-1:0] was = 0
);
  always @(posedge clk) if (!rst) was <= now;
endmodule

// A symbolic constant below COUNT: what is proved for it holds for every value.
module any_of #(parameter COUNT = 2) (
  input wire clk, rst, input wire [15:0] any, output reg [$clog2(COUNT + 1)-1:0] index = 0
);
  wire [$clog2(COUNT + 1)-1:0] wish = any;
  always @(posedge clk) if (rst && wish < COUNT) index <= wish;
endmodule
