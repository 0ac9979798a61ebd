// The data paths that a switch's inputs share. Each carries one flit a cycle.
//
// Free buses go <% if is_fixed %>to the lowest inputs<% else %>round robin to the inputs<% endif %> that want one. Buses are granted flit by flit.
// An input keeps its bus under backpressure, since valid may not be withdrawn.
module <{ style.prefix }>_buses #(
  parameter N = 2,
  parameter BUSES = 1,
  parameter WIDTH = 1
) (
  input  wire                   clk_i,
  input  wire                   <{ style.reset }>,
  input  wire [N-1:0]           want_i,
  input  wire [N-1:0]           take_i,
  input  wire [N*WIDTH-1:0]     flit_i,
  output reg  [N-1:0]           carried_o,  // the inputs that are on a bus
  output reg  [BUSES*N-1:0]     owner_o,    // for each bus, one-hot or zero
  output reg  [BUSES*WIDTH-1:0] flit_o
);

  reg [BUSES*N-1:0] held_q;
<%- if !is_fixed %>
  reg [N-1:0] later_q, later_d;  // the inputs above the last one to get a bus
<%- endif %>

  // Bit k tells whether any bit below k is set.
  function [N-1:0] any_below(input [N-1:0] bits);
    integer step;
    begin
      any_below = N > 1 ? bits << 1 : {N{1'b0}};
      for (step = 1; step < N - 1; step = step * 2) any_below = any_below | (any_below << step);
    end
  endfunction

  always @* begin : allocate
    integer b;
    reg [N-1:0] carried, later, candidates, owner;
    carried = {N{1'b0}};
    later = <% if is_fixed %>{N{1'b0}}<% else %>later_q<% endif %>;
    for (b = 0; b < BUSES; b = b + 1) carried = carried | held_q[b*N +: N];
    for (b = 0; b < BUSES; b = b + 1) begin
      owner = held_q[b*N +: N];
      candidates = want_i & ~carried;
<%- if !is_fixed %>
      if (|(candidates & later)) candidates = candidates & later;
<%- endif %>
      if (!(|owner) && |candidates) begin
        later = any_below(candidates);
        owner = candidates & ~later;
      end
      carried = carried | owner;
      owner_o[b*N +: N] = owner;
    end
    carried_o = carried;
<%- if !is_fixed %>
    later_d = later;
<%- endif %>
  end

  always @* begin : carry
    integer b, k;
    reg [WIDTH-1:0] flit;
    for (b = 0; b < BUSES; b = b + 1) begin
      flit = {WIDTH{1'b0}};
      for (k = 0; k < N; k = k + 1)
        flit = flit | (flit_i[k*WIDTH +: WIDTH] & {WIDTH{owner_o[b*N+k]}});
      flit_o[b*WIDTH +: WIDTH] = flit;
    end
  end

  always @(<{ style.edge }>) begin
<%- if is_fixed %>
    if (<{ style.in_reset }>) held_q <= {BUSES * N{1'b0}};
    else held_q <= owner_o & ~{BUSES{take_i}};
<%- else %>
    if (<{ style.in_reset }>) {held_q, later_q} <= {(BUSES + 1) * N{1'b0}};
    else {held_q, later_q} <= {owner_o & ~{BUSES{take_i}}, later_d};
<%- endif %>
  end

endmodule
