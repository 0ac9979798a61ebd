// Sends a source's packets of up to <{ short }> beats to the packet plane, and longer ones by circuit.
//
// A packet is queued until it is known to be short or long. A long one reserves its circuit with a
// copy of its first beat, and then sends a set-up flit through the packet plane. That follows all
// earlier packets to the same destination, and opens the circuit's far end, so order is kept.
module <{ style.prefix }>_splitter #(
  parameter WIDTH = 3,
  parameter SETUP = 1  // the bit that marks a set-up flit
) (
  input  wire             clk_i,
  input  wire             <{ style.reset }>,
  input  wire             valid_i,
  output wire             ready_o,
  input  wire [WIDTH-1:0] flit_i,
  output wire             packet_valid_o,
  input  wire             packet_ready_i,
  output wire [WIDTH-1:0] packet_flit_o,
  output wire             circuit_valid_o,
  input  wire             circuit_ready_i,
  output wire [WIDTH-1:0] circuit_flit_o
);

  localparam BITS = <{ bits }>;
  localparam [BITS-1:0] SHORT = <{ bits }>'d<{ short }>;
  localparam [WIDTH-1:0] ONE = 1;
  localparam [WIDTH-1:0] LAST = ONE << (WIDTH - 1);
  localparam [WIDTH-1:0] MARK = ONE << SETUP;

  reg [BITS-1:0] beats_q;   // of the packet that is coming in, up to SHORT
  reg [BITS-1:0] shorts_q;  // the short packets in the queue
  reg long_q;               // a long packet is behind them; the queue has no room for two
  reg reserving_q, announcing_q, streaming_q;  // the steps of a long packet

  wire has_head, unused_next;
  wire [WIDTH-1:0] head;
  wire is_idle = ~(reserving_q | announcing_q | streaming_q);
  wire sends_short = is_idle & (|shorts_q);
  wire begins_long = is_idle & ~(|shorts_q) & long_q;
  wire push = valid_i & ready_o;
  wire short_comes = push & flit_i[WIDTH-1] & (beats_q != SHORT);
  wire long_comes = push & ~flit_i[WIDTH-1] & (beats_q == SHORT - 1'b1);
  wire short_leaves = sends_short & packet_ready_i & head[WIDTH-1];
  wire long_leaves = circuit_ready_i & head[WIDTH-1];

  <{ style.prefix }>_splitter_queue #(.WIDTH(WIDTH)) queue (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(valid_i), .ready_o(ready_o), .route_i(1'b1), .flit_i(flit_i),
    .request_o(has_head), .next_request_o(unused_next),
    .take_i(sends_short & packet_ready_i | streaming_q & circuit_ready_i), .flit_o(head)
  );

  assign packet_valid_o = sends_short | announcing_q;
  assign packet_flit_o = announcing_q ? head | LAST | MARK : head;
  assign circuit_valid_o = reserving_q | streaming_q & has_head;
  assign circuit_flit_o = head;  // a long packet's first beat is never its last

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      {beats_q, shorts_q} <= {(2 * BITS){1'b0}};
      {long_q, reserving_q, announcing_q, streaming_q} <= 4'b0000;
    end else begin
      if (push && flit_i[WIDTH-1]) beats_q <= {BITS{1'b0}};
      else if (push && beats_q != SHORT) beats_q <= beats_q + 1'b1;
      if (short_comes != short_leaves) shorts_q <= short_comes ? shorts_q + 1'b1 : shorts_q - 1'b1;
      long_q <= long_comes | long_q & ~begins_long;
      reserving_q <= begins_long | reserving_q & ~circuit_ready_i;
      announcing_q <= reserving_q & circuit_ready_i | announcing_q & ~packet_ready_i;
      streaming_q <= announcing_q & packet_ready_i | streaming_q & ~long_leaves;
    end
  end

endmodule
