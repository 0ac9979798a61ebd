// A round-robin arbiter that grants an output to one input for a whole packet.
//
// It looks ahead at the next cycle's requests, so the grant is registered yet costs no cycle. A
// round runs from input 0 upwards, and restarts when no input above the owner is waiting.
module <{ style.prefix }>_arbiter #(
  parameter N = 3
) (
  input  wire         clk_i,
  input  wire         <{ style.reset }>,
  input  wire [N-1:0] request_i,
  input  wire [N-1:0] next_request_i,  // request_i in the next cycle
  input  wire         done_i,          // the owner's last flit leaves
  output reg  [N-1:0] grant_o,         // one-hot: the owner, or zero
  output wire         free_o,          // grant_o takes winner_o at the end of this cycle
  output wire [N-1:0] winner_o
);

  // Bit k tells whether any bit above, or below, k is set.
  function [N-1:0] any_above(input [N-1:0] bits);
    integer step;
    begin
      any_above = N > 1 ? bits >> 1 : {N{1'b0}};
      for (step = 1; step < N - 1; step = step * 2) any_above = any_above | (any_above >> step);
    end
  endfunction

  function [N-1:0] any_below(input [N-1:0] bits);
    integer step;
    begin
      any_below = N > 1 ? bits << 1 : {N{1'b0}};
      for (step = 1; step < N - 1; step = step * 2) any_below = any_below | (any_below << step);
    end
  endfunction

  // The round-robin mask: mid-round, the owner and the inputs below it have been served. It depends
  // only on registers, which leaves a plain priority encoder on the path from next_request_i.
  wire [N-1:0] mid_round = grant_o & any_above(request_i);
  wire [N-1:0] served = mid_round | any_above(mid_round);
<%- if style.has_plain_flops %>
  wire clear = <{ style.in_reset }>;
  wire [N-1:0] candidates = next_request_i & {N{~clear}} & ~served;

  assign winner_o = candidates & ~any_below(candidates);
  assign free_o = done_i | ~|grant_o | clear;

  always @(posedge clk_i) grant_o <= (winner_o & {N{free_o}}) | (grant_o & {N{~done_i & ~clear}});
<%- else %>
  wire [N-1:0] candidates = next_request_i & ~served;

  assign winner_o = candidates & ~any_below(candidates);
  assign free_o = done_i | ~|grant_o;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) grant_o <= {N{1'b0}};
    else if (free_o) grant_o <= winner_o;
  end
<%- endif %>

endmodule
