// Adaptive routing's selection function. It picks an output lane (a virtual channel of a port) for
// the packet at the head of a queue, and holds it until the tail flit.
//
// In each cycle a waiting packet requests one free lane that its route permits, and an ESCAPE lane
// only if there is no other. The priority rotates after each packet, to spread the load, and is
// frozen while a packet waits, so that none starves.
module <{ style.prefix }>_output_selector #(
  parameter N = 2,
  parameter [N-1:0] ESCAPE = {N{1'b0}}
) (
  input  wire         clk_i,
  input  wire         <{ style.reset }>,
  input  wire [N-1:0] offered_i,  // by the head flit's route, or zero while there is no flit
  input  wire [N-1:0] open_i,     // the lanes that have no owner, and have room
  output wire [N-1:0] request_o,  // one-hot, or zero
  input  wire         granted_i,  // in the same cycle
  input  wire         done_i      // the last flit leaves
);

  reg [N-1:0] choice_q;
  reg held_q;

  wire [N-1:0] usable = offered_i & open_i;
  wire [N-1:0] preferred = |(usable & ~ESCAPE) ? usable & ~ESCAPE : usable;
  wire [N-1:0] later = preferred & ~(choice_q | (choice_q - 1'b1));
  wire [N-1:0] first = |later ? later : preferred;

  assign request_o = held_q ? choice_q & {N{|offered_i}} : first & -first;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      choice_q <= {N{1'b0}};
      held_q <= 1'b0;
    end else if (granted_i) begin
      choice_q <= request_o;
      held_q <= ~done_i;
    end
  end

endmodule
