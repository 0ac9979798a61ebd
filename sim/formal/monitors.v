// Rules that several proofs share.

// An arbitrary valid/ready source: valid and data are stable until accepted.
module sender #(parameter WIDTH = 1) (
  input wire clk, rst, any_valid, input wire [WIDTH-1:0] any_data,
  output wire valid, input wire ready, output wire [WIDTH-1:0] data
);
  wire waiting;
  wire [WIDTH-1:0] held;
  past #(WIDTH + 1) offer (clk, rst, {valid && !ready, data}, {waiting, held});
  assign valid = waiting || any_valid;
  assign data = waiting ? held : any_data;
  given #("an offer to it stays until it is taken") rule (clk);
endmodule

module handshake #(parameter WIDTH = 1) (
  input wire clk, rst, valid, ready, input wire [WIDTH-1:0] data
);
  wire waiting;
  wire [WIDTH-1:0] held;
  past #(WIDTH + 1) offer (clk, rst, {valid && !ready, data}, {waiting, held});
  holds #("an offer stays, unchanged, until it is taken")
    stays (clk, rst, !waiting || (valid && data == held));
endmodule

// Any packets of at most LONGEST beats, or of any length if that is 0, each with one header.
module packets #(parameter LONGEST = 0, WIDTH = 1, RULE = "no packet is longer than max_packet_length") (
  input wire clk, rst, beat, any_last, input wire [WIDTH-1:0] any_header,
  output wire last, output wire [WIDTH-1:0] header, output reg open = 0
);
  reg [$clog2(LONGEST + 2)-1:0] beats = 0;
  reg [WIDTH-1:0] held = 0;
  assign last = any_last || (LONGEST > 0 && beats == LONGEST - 1);
  assign header = open ? held : any_header;
  always @(posedge clk) if (!rst && beat) begin
    {open, held} <= last ? 0 : {1'b1, header};
    beats <= last ? 0 : beats + 1;
  end
  if (LONGEST > 0) given #(RULE) rule (clk);
endmodule

// A reference FIFO that tracks one arbitrary entry, so what is proved of it holds for every entry.
module in_order #(parameter WIDTH = 1, CAPACITY = 1, BITS = CAPACITY > 1 ? $clog2(CAPACITY) : 1) (
  input wire clk, rst, input wire [15:0] any_place,
  input wire push, input wire [WIDTH-1:0] pushed,
  input wire offered, pop, input wire [WIDTH-1:0] head,
  output wire empty, output reg full = 0,
  output reg [BITS-1:0] read = 0, output reg [BITS-1:0] write = 0, output wire [BITS-1:0] place,
  output reg is_written = 0, output reg [WIDTH-1:0] kept = 0
);
  any_of #(CAPACITY) places (clk, rst, any_place, place);

  wire [BITS-1:0] next_read = read == CAPACITY - 1 ? 0 : read + 1;
  wire [BITS-1:0] next_write = write == CAPACITY - 1 ? 0 : write + 1;
  wire is_due = is_written && read == place;
  assign empty = read == write && !full;

  always @(posedge clk) if (!rst) begin
    if (push) write <= next_write;
    if (pop) read <= next_read;
    if (push != pop) full <= push && next_write == read;
    if (push && write == place) {is_written, kept} <= {1'b1, pushed};
  end

  holds #("it never overflows") fits (clk, rst, !(push && full && !pop));
  holds #("only what came in leaves, once") came_in (clk, rst, !(offered && empty));
  holds #("items leave unchanged and in order, and none is skipped")
    same (clk, rst, !(offered && is_due) || head == kept);
  happens #("an item passes through") passes (clk, rst, pop && is_due && |head);
endmodule

// Bounded waiting: `tick` is high at most `limit` times during one wait.
module bounded #(parameter TEXT = "", BITS = 1) (
  input wire clk, rst, waiting, tick, input wire [BITS-1:0] limit
);
  reg [BITS-1:0] ticks = 0;
  always @(posedge clk) if (!rst) ticks <= waiting ? ticks + tick : 0;
  holds #(TEXT) in_time (clk, rst, !(waiting && tick && ticks >= limit));
endmodule

// Fairness: while one input waits, no other is served more often than its quota.
module fair #(parameter N = 2, BITS = 1) (
  input wire clk, rst, input wire [31:0] any,
  input wire [N-1:0] waiting, served, input wire [N*BITS-1:0] quotas
);
  wire [15:0] waiter, rival;
  any_of #(N) waiters (clk, rst, any[15:0], waiter);
  any_of #(N) rivals (clk, rst, any[31:16], rival);
  bounded #("nobody starves: while one waits, no other has a second turn", BITS)
    turns (clk, rst, waiting[waiter], served[rival], quotas[rival*BITS +: BITS]);
endmodule

// Any weights from 1 up, the same for a whole run.
module any_weights #(parameter N = 2, BITS = 1) (
  input wire clk, rst, input wire [N*BITS-1:0] any, output reg [N*BITS-1:0] weights = 0
);
  integer k;
  always @(posedge clk) if (rst)
    for (k = 0; k < N; k = k + 1)
      weights[k*BITS +: BITS] <= any[k*BITS +: BITS] | (any[k*BITS +: BITS] == 0);
  given #("weights are constant, and at least 1") rule (clk);
endmodule

module at_most_one #(parameter TEXT = "", N = 1) (input wire clk, rst, input wire [N-1:0] bits);
  holds #(TEXT) alone (clk, rst, (bits & (bits - 1'b1)) == 0);
endmodule

// `out` is the word of whichever input is selected.
module selects #(parameter N = 1, WIDTH = 1) (
  input wire clk, rst, input wire [N-1:0] select,
  input wire [N*WIDTH-1:0] words, input wire [WIDTH-1:0] out
);
  wire [N-1:0] same;
  for (genvar k = 0; k < N; k = k + 1) assign same[k] = out == words[k*WIDTH +: WIDTH];
  holds #("the chosen input's flit passes unchanged") right (clk, rst, (select & ~same) == 0);
  happens #("the highest input's flit passes") passes (clk, rst, select[N-1] && |out);
endmodule
