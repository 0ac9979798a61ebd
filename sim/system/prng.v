// Random numbers that are the same in every simulator.
module flitwright_tb_prng #(
  parameter SALT = 0
) ();
  reg [31:0] draws = 0;

  function [31:0] below(input [31:0] limit);
    begin
      draws = draws + 1;
      below = scoreboard.mix(draws * 32'h9e3779b9 + SALT * 32'h632be5ab + options.seed * 32'h7f4a7c15);
      below = below % limit;
    end
  endfunction

  function chance(input real probability);
    chance = below(1 << 20) < probability * (1 << 20);
  endfunction
endmodule
